name: A lucky order, and slow bonds
chapter: Nothing at all
description: The atoms come as H H O H H O. Is luck enough?
strategy: no-sync
delays: {arrival: 300ms, bond: 3s}
arrivals: HHOHHO
schedule: H1 H1  H2 H2  O1 O1  H3 H3  H4 H4  O2 O2
pause: true
notes:
  - when: start
    note: >-
      The same code. The atoms come in a perfect order this time, but quickly, and
      a bond is slow.
  - when: before H3
    ask: >-
      H1, H2 and O1 are all still bonding, and H3 is next. Will the Validator object
      if it bonds now?
    choices: ["Yes: the molecules overlap", "No: the triples are right"]
    answer: 1
    note: Its triple will be right, but there is a second rule to keep.
  - when: H3 bond-begin
    note: >-
      It objects: molecule 2 has begun before molecule 1 has ended. The rule of
      one molecule at a time is called the boundary.
  - when: rest
    note: >-
      The triples read HHO HHO, so a test of the output would pass. Press t for
      the timeline, a chart that shows the overlap, and t again to return.
  - when: rest
    note: >-
      Right triples are not enough: one molecule must end before the next begins.
expect: {molecules: 2, leftover: none, broken: [boundary]}
