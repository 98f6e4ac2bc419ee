name: Carbon dioxide
chapter: Beyond water
description: One carbon and two oxygens. How much of the solution has to change?
molecule: CO2
arrivals: [OOO, {atoms: C, after: 2s}]
pause: true
notes:
  - when: start
    note: >-
      The code is the same as for water. The gates now hold one C permit and two O
      permits.
  - when: before O3
    ask: Two oxygens are at the barrier, and a third is next. Where will it wait?
    choices: [At the barrier, At the gate, Nowhere]
    answer: 2
    note: The O gate has two permits now, and O1 and O2 hold both.
  - when: O3 wait
    note: At the gate, as the third hydrogen did. Nothing was special about hydrogen.
  - when: rest
    note: For another molecule, only the numbers change.
expect: {molecules: 1, leftover: O, broken: []}
