name: Two elements, one barrier
chapter: Pitfalls with permits and barriers
description: Gate, bond, barrier again, and exactly one molecule's atoms. Do all return?
strategy: barrier-of-two
delays: {arrival: 2.5s}
arrivals: HHO
pause: true
notes:
  - when: start
    note: >-
      This looks just like the best-known solution. Two H and one O will come, so
      all three threads should bond and leave.
  - when: before O1
    ask: >-
      The barrier has opened for two hydrogens, before any oxygen came. What will
      become of O1?
    choices: [It bonds and leaves, It never bonds, "It bonds, then is stuck"]
    answer: 3
    note: This barrier lets threads go in twos, and O1 is the last to come.
  - when: rest
    note: >-
      O1 bonded, and waits for a second thread that never comes. The barrier
      counts the two elements, and should count the three atoms.
  - when: rest
    note: Six threads would pair off and hide this deadlock, so test every size.
expect: {molecules: 1, leftover: none, broken: [progress]}
