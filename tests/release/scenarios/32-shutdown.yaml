name: Shutting down in mid-stream
chapter: Fairness and shutdown
description: The order to close comes while a molecule is bonding. Who finishes, and who is turned away?
strategy: fifo
arrivals:
  - {atoms: HHO, repeat: forever, note: "This stream would never end. It will be closed with one molecule half made and another queued."}
limit: 30
schedule: >
  H1 H1 H1 H1  H2 H2 H2 H2  O1 O1 O1 O1 O1 O1  H1 H1
  H3 H3 H3 H3  H4 H4 H4 H4  O2 O2 O2 O2  close  T1
notes:
  - when: 29
    note: >-
      Close, now. H1 has begun to bond, so H2 and O1 must follow: half a molecule cannot be taken
      back. H3, H4 and O2 have not begun.
    pause: true
  - when: H3 wake
    note: >-
      The closing thread marks each queued atom as refused, then wakes it. A sleeper that nobody
      wakes can never be joined.
  - when: cancel
    note: >-
      A refused atom returns without bonding. Molecule 1 was already called, so it is left to
      finish.
expect: {molecules: 1, leftover: HHO, broken: []}
