name: The last permit
chapter: Challenges
description: >-
  Threads are stuck when all have arrived, none can move, and a molecule is
  still unmade.
strategy: never-posts
arrivals: HHO
goal: progress
hints:
  - Count the permits before and after one atom has run.
  - >-
    A thread is not stuck until it has really gone to sleep, and that takes a
    step.
  - >-
    Run one atom to its end. Then give each of the others a step at the
    semaphore.
