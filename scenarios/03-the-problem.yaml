name: What the problem asks
chapter: Threads, and the problem
description: Nine atoms, and the three rules that they must keep.
strategy: no-sync
delays: {arrival: 3s}
arrivals: HHOOHHHHH
pause: true
notes:
  - when: start
    note: >-
      The problem: atoms arrive in any order, and must bond in triples that are
      water. The Validator lists the three rules.
  - when: H2 bond-begin
    note: >-
      H1 and H2 did not wait for an oxygen before they bonded. The rules allow
      that, but it is a gamble on who comes next.
  - when: O1 bond-begin
    note: >-
      Rule one: every triple is two H and one O. Any other triple, such as H H H,
      is called malformed.
  - when: O1 bond-begin
    note: >-
      Rule two: one molecule at a time. O1 is still bonding, and no atom of the
      next molecule may begin to bond until all three of this one have finished.
  - when: before O2
    ask: >-
      H1, H2 and O1 have all finished, and another oxygen is next. Will it break
      rule two if it bonds now?
    choices: ["No: molecule 1 is over", "Yes: it must wait for two H"]
    answer: 1
    note: >-
      A step earlier it would have: O1 had begun its bond, and not yet ended it.
  - when: H4 bond-begin
    note: >-
      Rule three: nobody is stuck. Once two H and one O have come, they must get
      to bond. So far the atoms came in a lucky order. Now three H will come.
  - when: H7 bond-begin
    note: >-
      The gamble is lost. H7 should have waited, and left the last place to an
      oxygen. But no line of this code can make a thread wait.
  - when: rest
    note: >-
      Code that makes threads wait for one another is called synchronization. This
      code has none, which is why its name, at the top, is no-sync.
  - when: rest
    note: >-
      The problem is to make the right threads wait, and only as long as needed.
expect: {molecules: 2, leftover: none, broken: [composition]}
