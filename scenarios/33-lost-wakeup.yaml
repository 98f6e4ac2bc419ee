name: Signal against broadcast
chapter: Pitfalls with conditions
description: Two monitors that differ in one word. Does it matter?
strategy: lost-wakeup
compare: eager
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals: [HHHHO, {atoms: O, after: 3s}]
pause: true
notes:
  - when: start
    note: >-
      A broadcast wakes every sleeper on a condition, and a signal wakes one. The
      left monitor signals, and the right one broadcasts.
  - when: before O1
    ask: >-
      H3 and H4 sleep on both sides, and two oxygens are still to come. How many
      molecules will the left side finish?
    choices: [None, One, Two]
    answer: 2
    note: Molecule 2 needs both sleepers, and one signal wakes only one of them.
  - when: O1 signal
    note: >-
      There is room for two hydrogens, but the signal woke only H3. On the left,
      H4 has heard nothing.
  - when: rest
    note: >-
      The left side made one. The next signal comes when molecule 2 is whole, and
      molecule 2 needs H4: a deadlock.
  - when: rest
    note: When a change can help more than one sleeper, broadcast.
expect: {molecules: 1, leftover: HHO, broken: [progress]}
