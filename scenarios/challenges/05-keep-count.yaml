name: Keeping count
chapter: Challenges
description: >-
  A lock guards the counts, and every atom bonds while it holds the lock.
strategy: one-lock
arrivals: HHHOO
goal: composition
hints:
  - The counts are always right. Who looks at them?
  - The lock makes atoms take turns, but it lets any element have the next one.
  - Run H1, H2 and H3 through the lock, one after another.
