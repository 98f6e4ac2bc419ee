name: Four lines, in two orders
chapter: Pitfalls with permits and barriers
description: The same four calls on each side. Does their order matter?
strategy: early-permit
compare: own-permit
delays: {arrival: 2s}
arrivals: HHHHOO
pause: true
notes:
  - when: start
    note: >-
      Two strategies get the same atoms, side by side. Both have gates and a
      barrier, and in both an atom gives back its own permit.
  - when: before H3
    ask: >-
      On each side H1 and H2 are at the barrier, and a third hydrogen is next. Count
      the free permits. On which side will it pass the gate?
    choices: [On the left, On the right, On both, On neither]
    answer: 1
    note: The left gate has two free permits, and the right gate has none.
  - when: H3 bond-begin
    note: >-
      On the left, H1 and H2 posted before the barrier, so the gate forgot them
      and let H3 in. On the right they still hold their permits.
  - when: rest
    note: >-
      A permit is a place in the molecule: keep it until the molecule is whole.
expect: {molecules: 0, leftover: none, broken: [composition]}
