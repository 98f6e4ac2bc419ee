name: A bigger molecule
chapter: Beyond water
description: Ethane is two carbons and six hydrogens. What must the barriers count?
molecule: C2H6
delays: {arrival: 400ms}
arrivals: HHHCHHHHC
pause: true
notes:
  - when: start
    note: >-
      The same code again: two C permits, six H permits, and barriers that count
      eight threads.
  - when: before H7
    ask: One place is left at the barrier, and H7 is next. Will it open the barrier?
    choices: ["Yes: it is the eighth", "No: the gate stops it"]
    answer: 2
    note: >-
      Count the free H permits: it needs one to reach the barrier.
  - when: H7 wait
    note: >-
      H7 stays outside. All six H permits are out, so the gate keeps that last
      place for a carbon.
  - when: rest
    note: A gate for each element and a permit for each atom will build any molecule.
expect: {molecules: 1, leftover: H, broken: []}
