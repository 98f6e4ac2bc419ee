name: Broadcast wakes them all
chapter: Locks and conditions
description: Two hydrogens sleep until there is room. Who hears when there is?
strategy: eager
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals: [HHHHO, {atoms: O, after: 3s}]
pause: true
notes:
  - when: start
    note: >-
      Shared data with its lock and its conditions is called a monitor. This is
      the same monitor, with one more hydrogen.
  - when: before O1
    ask: >-
      H3 and H4 sleep on the condition. The oxygen will make room for two, and
      broadcast once. How many will wake?
    choices: [Neither, One, Both]
    answer: 3
    note: A broadcast does not choose among the sleepers.
  - when: O1 broadcast
    note: Both wake. They cannot both hold the lock, so they will go on one at a time.
  - when: rest
    note: One broadcast tells every sleeper that something has changed.
expect: {molecules: 2, leftover: none, broken: []}
