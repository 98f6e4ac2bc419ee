name: A barrier for each element
chapter: Pitfalls with permits and barriers
description: Hydrogens meet in twos and oxygens in ones. Does that add up to water?
strategy: barrier-per-element
delays: {arrival: 2s}
arrivals: OOHHHH
pause: true
notes:
  - when: start
    note: >-
      Each element has a gate, so give it a barrier too. The H barrier counts two
      threads and the O barrier one. Each reissues its own permits.
  - when: before O2
    ask: O1 has bonded, and no hydrogen has come. Will the gate stop a second oxygen?
    choices: ["No: its permit is back", "Yes, until two H bond"]
    answer: 1
    note: O1 filled the O barrier all by itself.
  - when: O2 bond-begin
    note: >-
      O2 got in. A barrier of one holds nobody, so O1 reissued the O permit at
      once. Nothing keeps the two elements in step.
  - when: rest
    note: All the atoms of a molecule must meet at the same barrier.
expect: {molecules: 0, leftover: none, broken: [composition]}
