name: If does not look again
chapter: Locks and conditions
description: The same monitor with if for while. Three hydrogens wake. How many bond?
strategy: if-not-while
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals:
  - {atoms: HHHHHO, note: "The same arrivals, but a thread tests the count only once, before it sleeps."}
notes:
  - when: H5 wake
    note: >-
      There is room for two, and three are awake. Each is already past its if. What will the third
      do?
    pause: true
  - when: H5 bond-begin
    note: >-
      There was room when H5 was woken, and none when it got the lock. Always test the condition
      again: while, never if.
expect: {molecules: 1, leftover: none, broken: [composition]}
