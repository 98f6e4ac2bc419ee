name: The barrier resets too soon
chapter: Who returns the permits, and when
description: The barrier's action reissues the permits, which sounds safe. But has anyone bonded yet?
strategy: early-reset
arrivals:
  - {atoms: HHOHHO, note: "One barrier, before the bond. The last thread to reach it reissues all three permits."}
schedule: >
  H1 H1 H1  H2 H2 H2  O1 O1 O1 O1 O1 O1 O1  O1 O1
  H3 H3 H3  H4 H4 H4  O2 O2 O2 O2 O2 O2 O2  O2
notes:
  - when: H1 wake
    note: >-
      All the permits are free again, and nobody has bonded. H1 and H2 may run now, but nothing
      says that they will run soon.
    pause: true
  - when: H3 arrive
    note: The scheduler leaves H1 and H2 standing, as it may, and runs three newcomers.
  - when: O2 bond-begin
    note: >-
      O2 has overtaken O1's partners. Reissuing from the barrier's action is not enough: the reset
      must follow the bonds.
expect: {molecules: 0, leftover: none, broken: [composition, boundary]}
