name: Waiting for ever
chapter: Gates and a barrier together
description: Four hydrogens and one oxygen. Is something wrong when two never bond?
arrivals: [HHO, {atoms: HH, after: 4s}]
pause: true
notes:
  - when: start
    note: Four hydrogens will come, and only one oxygen.
  - when: before H3
    ask: >-
      One molecule is done. H3 and H4 are next, and no oxygen will follow. Will the
      Validator call them stuck?
    choices: ["Yes: they wait for ever", "No: they only lack an O"]
    answer: 2
    note: Stuck means waiting though the partners have come, and theirs has not.
  - when: rest
    note: >-
      Nobody is stuck. In a deadlock the atoms are there and cannot bond. These
      two are leftovers, which only lack an O. Press o to send them one.
  - when: rest
    note: Waiting is a fault only when the partners have come.
expect: {molecules: 1, leftover: HH, broken: []}
