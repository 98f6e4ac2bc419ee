name: First come, first served
chapter: Fairness and shutdown
description: The same stream and the same unfair wake-ups. Can a strategy be fair anyway?
strategy: fifo
wakeup: lifo
delays: {arrival: 700ms, step: 30ms, bond: 200ms}
arrivals: [HHH, {atoms: HHO, repeat: forever}]
limit: 33
pause: true
notes:
  - when: start
    note: >-
      The same stream. Now each atom joins a queue, and sleeps on a semaphore of
      its own.
  - when: H3 wait
    ask: >-
      H3 is third in the H queue, and a post still wakes the newest sleeper. In
      which molecule will it bond?
    choices: [The second, A later one, None of them]
    answer: 1
    note: The queue chooses who is next, and H3 heads it once H1 and H2 have gone.
  - when: H3 bond-begin
    note: >-
      H3 bonds in molecule 2, overtaken by nobody. A semaphore with one sleeper
      has no choice of whom to wake.
  - when: rest
    note: Fairness comes from a queue that you keep, not from the scheduler.
expect: {molecules: 10, leftover: HHH, broken: []}
