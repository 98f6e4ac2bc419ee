name: No synchronization at all
chapter: Nothing at all
description: The code of the first lesson, with atoms in another order.
strategy: no-sync
delays: {arrival: 1.5s}
arrivals: OHOHHH
pause: true
notes:
  - when: start
    note: >-
      Now we build a solution, and start with no synchronization at all. Four H and
      two O will come: enough for two molecules.
  - when: before O2
    ask: O1 and H1 have bonded, and another oxygen is next. What will it do?
    choices: [Wait for a hydrogen, Leave without bonding, Bond at once]
    answer: 3
    note: >-
      Look at the code: no line of it can make a thread wait.
  - when: O2 bond-begin
    note: >-
      It bonds, since nothing holds it back. O H O is malformed. The rule that
      every triple is two H and one O is called composition.
  - when: H4 bond-begin
    note: And the hydrogens that it should have waited for make H H H.
  - when: rest
    note: With no synchronization, the order of arrival decides the triples.
expect: {molecules: 0, leftover: none, broken: [composition]}
