name: A slow bond outside the lock
chapter: Locks and conditions
description: The same slow bonds, under a monitor that hands out tickets.
strategy: monitor
delays: {arrival: 600ms, bond: 3s}
arrivals: HHO
pause: true
notes:
  - when: start
    note: >-
      This monitor uses its lock only to count the atoms and hand out tickets. A
      ticket is leave to bond, kept as a plain count.
  - when: O1 broadcast
    ask: >-
      A whole molecule is waiting, so O1 has issued three tickets. How many atoms
      can be bonding at once?
    choices: [One, Two, Three]
    answer: 3
    note: Each takes its ticket and gives up the lock before it bonds.
  - when: 19
    note: >-
      All three are bonding, and the lock is free. No more tickets are issued
      until the count called bonding is 0, which keeps the next molecule out.
  - when: rest
    note: >-
      Decide under the lock and work outside it: three seconds, not nine.
expect: {molecules: 1, leftover: none, broken: []}
