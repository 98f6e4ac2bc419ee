name: While looks again
chapter: Locks and conditions
description: A broadcast wakes three hydrogens, and there is room for two. What stops the third?
strategy: eager
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals:
  - {atoms: HHHHHO, note: "Three hydrogens will be asleep when the oxygen makes room for two."}
notes:
  - when: H5 wake
    note: >-
      All three wake. A wake-up means only that something has changed; each must still get the
      lock.
  - when: 37
    note: >-
      H5 got the lock last and found the room gone. The while loop made it look again, so it goes
      back to sleep.
    pause: true
expect: {molecules: 1, leftover: HHH, broken: []}
