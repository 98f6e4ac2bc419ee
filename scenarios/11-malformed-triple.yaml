name: The barrier meets a third hydrogen
chapter: One barrier
description: The same barrier, with atoms in another order. Whom does it let through?
strategy: no-gates
arrivals: [HHH, {atoms: OOO, after: 3s}, {atoms: HHH, after: 3s}]
pause: true
notes:
  - when: start
    note: >-
      The barrier has just made two good molecules. Now six H and three O will
      come: enough for three more.
  - when: before H3
    ask: >-
      H1 and H2 wait for an oxygen, but a hydrogen is next. Will the barrier open
      for it?
    choices: ["Yes: three have come", "No: it needs an oxygen"]
    answer: 1
    note: barrier_wait is not told which element is calling.
  - when: H3 barrier-wait
    note: It opens. A barrier counts threads, and H3 is a thread.
  - when: H1 bond-begin
    note: >-
      All three waited for one another, and bond together. They are just the wrong
      three.
  - when: O3 barrier-wait
    note: >-
      The oxygens come too late for those hydrogens, and make a triple of their
      own.
  - when: rest
    note: A barrier decides when threads go, but not which ones.
expect: {molecules: 0, leftover: none, broken: [composition]}
