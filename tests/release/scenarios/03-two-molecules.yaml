name: Two molecules, one at a time
chapter: First steps
description: O, O, H, H, H, H is enough for two molecules. Why can they not interleave?
arrivals:
  - {atoms: OO, note: "Two oxygens arrive first. They must never end up in the same molecule."}
  - {atoms: HHHH, after: 3s}
schedule: O1 O1 O1  O2 O2  H1 H1 H1  H2 H2 H2  H3 H3  H4
notes:
  - when: O2 wait
    note: There is one O permit, so O2 cannot reach the barrier and be counted with O1.
  - when: H3 wait
    note: >-
      H3 could pair with O2, but no permit comes back until all of molecule 1 has bonded. So the
      two molecules cannot interleave.
    pause: true
  - when: O2 wake
    note: >-
      All of molecule 1 has bonded, so the barrier reissues the permits. Only now can molecule 2
      form.
  - when: rest
    note: Two molecules, each whole before the next began. Press p to go back an arrival.
expect: {molecules: 2, leftover: none, broken: []}
