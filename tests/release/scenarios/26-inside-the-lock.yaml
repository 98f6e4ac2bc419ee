name: A slow bond inside the lock
chapter: Other designs
description: Each bond takes three seconds, with the lock held. How long does a molecule take?
strategy: eager
delays: {arrival: 600ms, bond: 3s}
arrivals:
  - {atoms: HHO, note: "This monitor bonds while it holds the lock, and a bond now takes three seconds."}
schedule: H1 H1 H1  H2 H2  O1 O1
notes:
  - when: O1 wait
    note: >-
      H2 and O1 belong in this very molecule, yet they cannot even be counted. H1 holds the lock
      for its whole bond.
    pause: true
  - when: rest
    note: >-
      Three bonds, one after another: nine seconds of bonding. Press t to see them end to end.
expect: {molecules: 1, leftover: none, broken: []}
