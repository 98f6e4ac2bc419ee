name: Two at once
chapter: Challenges
description: >-
  A release takes two steps: one to begin and one to end. A scheduler may leave
  a thread between them for as long as it likes.
strategy: no-sync
arrivals: HHOH
goal: boundary
hints:
  - Must a thread that has begun its release be the next to move?
  - The fourth atom to begin its release starts a new molecule.
  - Let all four atoms begin their release, and let none of them end it.
