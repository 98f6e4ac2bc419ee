name: Your first move
chapter: Challenges
description: >-
  You are the scheduler: nothing moves unless you say so. Press a thread's
  number to give it one step. A thread's first step is its arrival.
strategy: no-sync
arrivals: HHHO
goal: composition
hints:
  - >-
    A triple is the first three atoms to begin their release. Which three would
    be wrong?
  - Nothing here makes a hydrogen wait for an oxygen.
  - Give H1, H2 and H3 two steps each, and leave O1 out.
