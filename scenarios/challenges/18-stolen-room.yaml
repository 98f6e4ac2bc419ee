name: Woken in good faith
chapter: Challenges
description: >-
  The monitor of "For no reason" again, but now every wake-up is real.
strategy: if-not-while
arrivals: HHOOO
goal: composition
hints:
  - >-
    A wake-up says that there was room. Is there still, by the time that the
    sleeper has the lock?
  - >-
    A woken thread must take the lock again, and another thread may get there
    first.
  - >-
    Let O2 sleep until the first molecule wakes it. Let O3 bond first, and then
    O2.
