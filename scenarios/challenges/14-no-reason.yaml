name: For no reason
chapter: Challenges
description: >-
  A monitor that bonds under its lock. In this challenge you may also wake a
  thread that sleeps on the condition.
strategy: if-not-while
spurious: true
arrivals: HHOH
goal: composition
hints:
  - Get a thread to sleep on the condition, and see what moves that gives you.
  - What does a thread check after cond_wait returns?
  - >-
    Let two hydrogens bond and the third sleep. Give it a spurious wake-up, and
    run it.
