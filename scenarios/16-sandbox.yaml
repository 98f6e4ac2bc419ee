name: Your turn
chapter: Gates and a barrier together
description: Send in atoms yourself, in any order, and try to break it.
arrivals: []
pause: true
notes:
  - when: start
    ask: >-
      Suppose that you send in three oxygens and then three hydrogens. How many
      molecules will they make?
    choices: [None, One, Two]
    answer: 2
    note: Each takes two H, so one H and two O are left over.
  - when: start
    note: >-
      A solution is called a strategy here. Press h to send a hydrogen, o to send
      an oxygen, and s to give your atoms to another strategy.
  - when: start
    note: >-
      Each order that the threads' steps can fall in is an interleaving. You can
      try only a few. Press v to search them all, for a few molecules.
  - when: rest
    note: >-
      One good run proves little: a strategy must survive every interleaving.
expect: {molecules: 0, leftover: none, broken: []}
