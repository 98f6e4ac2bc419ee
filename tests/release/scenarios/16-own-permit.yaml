name: Your own permit, safely
chapter: Who returns the permits, and when
description: Barrier, bond, then give back your permit. A newcomer gets in early. Can it do harm?
strategy: own-permit
arrivals:
  - {atoms: HHHOHO, note: "Each thread returns its own permit here too, but after both the barrier and its bond."}
schedule: H1 H1 H1  H2 H2 H2  H3 H3  O1 O1 O1  H1 H1 H1 H1  H3 H3  H4 O2
notes:
  - when: H1 leave
    note: >-
      H1 has returned its permit, and H2 and O1 have not even begun to bond. It looks like the
      same mistake.
  - when: 17
    note: >-
      But H3 is held at the barrier. That needs all three permits to fill, and the last comes back
      only when molecule 1 has bonded.
    pause: true
  - when: rest
    note: >-
      Who returns a permit does not matter. When does: after both the barrier and the bond.
expect: {molecules: 2, leftover: none, broken: []}
