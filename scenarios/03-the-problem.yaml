name: What the problem asks
chapter: Threads, and the problem
description: Six atoms, two molecules, and the three rules that they must keep.
strategy: no-sync
delays: {arrival: 3s}
arrivals: HHOOHH
pause: true
notes:
  - when: start
    note: >-
      The problem: atoms arrive in any order, and must bond as whole molecules.
      The Validator lists the three rules.
  - when: O1 bond-begin
    note: >-
      Rule one: every triple is two H and one O. Any other triple, such as H H H,
      is called malformed.
  - when: before O2
    ask: >-
      Rule two: one molecule at a time. H1, H2 and O1 have all finished, so the next
      may begin. Would a second oxygen in a row break rule one?
    choices: ["No: it begins a new triple", "Yes: O O is not water"]
    answer: 1
    note: The rule counts the atoms in each triple, and O1's triple is already full.
  - when: O2 bond-begin
    note: >-
      O2 breaks nothing: it begins a new triple. What counts is who else is in it.
  - when: H4 bond-begin
    note: >-
      Rule three: nobody is stuck. Once two H and one O have come, they must get
      to bond.
  - when: rest
    note: >-
      These atoms came in a lucky order. Had a third H come before O1, it would
      have had to wait, and nothing here would have made it.
  - when: rest
    note: The problem is to make the right threads wait, and only as long as needed.
expect: {molecules: 2, leftover: none, broken: []}
