name: First come, first served
chapter: Fairness and shutdown
description: The same stream and the same unfair wake-ups. Can a solution be fair all the same?
strategy: fifo
wakeup: lifo
delays: {arrival: 700ms, step: 30ms, bond: 200ms}
arrivals:
  - {atoms: HHH, note: "The same stream. Now each atom joins a queue and sleeps on a semaphore of its own."}
  - {atoms: HHO, repeat: forever}
limit: 33
notes:
  - when: H3 bond-begin
    note: >-
      H3 bonds in molecule 2, overtaken by nobody. A semaphore with one sleeper has no choice of
      whom to wake.
    pause: true
  - when: rest
    note: >-
      Nobody was overtaken, and the spare hydrogens are the three newest. The fairness comes from
      the queue, not from the scheduler.
expect: {molecules: 10, leftover: HHH, broken: []}
