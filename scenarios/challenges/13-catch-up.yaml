name: Gather, then bond
chapter: Challenges
description: >-
  Two H and one O gather at a barrier before any of them bonds. So how could a
  triple be wrong?
strategy: early-reset
arrivals: HHOHHO
goal: composition
hints:
  - A thread that the barrier has let go does not have to run at once.
  - When do the next three atoms get their permits?
  - >-
    Take both molecules through the barrier with nobody bonding. Then let O1 and
    O2 bond.
