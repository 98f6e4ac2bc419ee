name: Two barriers
chapter: Challenges
description: >-
  Gates let the atoms in, and the permits come back only after a barrier.
strategy: barrier-per-element
arrivals: HOHOHH
goal: composition
hints:
  - Which threads meet at each barrier?
  - Does an oxygen ever wait for a hydrogen?
  - >-
    Run O1 to its end: it reissues its own permit. Then let O2 bond.
