name: Right triples, wrong boundary
chapter: What the rules ask
description: With lucky arrivals, even no synchronization prints HHO HHO. So what is wrong?
strategy: no-sync
delays: {arrival: 300ms, bond: 3s}
arrivals:
  - {atoms: HHOHHO, note: "The atoms arrive in a lucky order. A bond takes time: watch where each begins and ends."}
schedule: H1 H1  H2 H2  O1 O1  H3 H3  H4 H4  O2 O2
notes:
  - when: H3 bond-begin
    note: >-
      Molecule 2 has begun while molecule 1 is still bonding. This is the boundary rule: one
      molecule ends before the next begins.
    pause: true
  - when: rest
    note: >-
      The output reads HHO HHO, so a test of the printed triples would pass. The timeline (t)
      shows the overlap that it misses.
expect: {molecules: 2, leftover: none, broken: [boundary]}
