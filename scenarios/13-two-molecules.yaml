name: Two molecules, one at a time
chapter: Gates and a barrier together
description: A second barrier hands back all the permits at once. When?
arrivals: [OO, {atoms: HHHH, after: 3s}]
schedule: O1 O1 O1  O2 O2  H1 H1 H1  H2 H2 H2  H3 H3  H4
pause: true
notes:
  - when: start
    note: >-
      Another way to return the permits: a second barrier, after the bond. A
      barrier can have an action, code that it runs once full, before it opens.
  - when: O2 wait
    note: >-
      There is one O permit, so O2 cannot reach the barrier and be counted with
      O1.
  - when: H3 wait
    ask: >-
      H3 and O2 could start a molecule, but every permit is out. How many atoms must
      finish bonding before one comes back?
    choices: [One, Two, All three]
    answer: 3
    note: >-
      Only the second barrier's action posts permits, and that barrier counts to
      three.
  - when: sem-post
    note: >-
      All three have bonded, so the second barrier is full. Its action reissues
      the permits: it posts two for H and one for O.
  - when: rest
    note: No permit returns until a whole molecule has bonded, so two never overlap.
expect: {molecules: 2, leftover: none, broken: []}
