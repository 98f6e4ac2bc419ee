name: The textbook
chapter: Challenges
description: >-
  A real C file, in which every read and write is a step. It is right for six
  atoms. Press Space to run a thread until it must wait.
strategy: textbook
arrivals: HHOHHOHHO
goal: progress
hints:
  - >-
    The oxygen gives the mutex back when it leaves meet(). Have both hydrogens
    left by then?
  - >-
    A turnstile's permit does not say whom it was posted for. Keep a hydrogen
    waiting for one.
  - >-
    Hold H1 just before sem_wait(&second), and let O2 take its permit. Then
    bring three more atoms in while H4 is still between the turnstiles.
