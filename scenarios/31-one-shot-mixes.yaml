name: A latch, and your own permit
chapter: Pitfalls with permits and barriers
description: Each atom returns its own permit after the latch. Is that the cure?
strategy: one-shot-mixes
delays: {arrival: 1.3s, step: 60ms, bond: 400ms}
arrivals: HHOHHHHOO
pause: true
notes:
  - when: start
    note: >-
      Now the permits cannot run out: each atom bonds, waits at the latch, and
      then gives back its own.
  - when: before H3
    ask: >-
      Molecule 1 went well. Three hydrogens in a row are next. Will the third one
      wait?
    choices: ["Yes, at the gate", "Yes, at the latch", "No"]
    answer: 3
    note: Nothing holds the first two, so their permits will be back in time.
  - when: H3 leave
    note: >-
      The latch is still open, so H3 went straight through, and returned its
      permit with no partners.
  - when: H5 bond-begin
    note: >-
      That leaves gates alone, and we know how they end: H H H.
  - when: rest
    note: A barrier that is used again must close again.
expect: {molecules: 1, leftover: none, broken: [composition]}
