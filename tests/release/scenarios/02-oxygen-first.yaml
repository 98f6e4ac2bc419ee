name: The oxygen comes first
chapter: First steps
description: One molecule from start to finish. Why may the first to arrive not bond at once?
arrivals:
  - {atoms: O, note: "A molecule is two hydrogen threads and one oxygen thread, in any order."}
  - {atoms: H, after: 3s}
  - {atoms: H, after: 3s}
notes:
  - when: O1 wait
    note: O1 has its permit, but no partners. It sleeps at the barrier and uses no CPU.
  - when: H1 wait
    note: Two of three. The barrier opens only when a third thread reaches it.
  - when: bond-begin
    note: >-
      All three are here, so each makes its own release. The scheduler decides who goes first, and
      any order is right.
    pause: true
  - when: rest
    note: >-
      The permits came back only after all three had bonded. That is what keeps one molecule apart
      from the next.
expect: {molecules: 1, leftover: none, broken: []}
