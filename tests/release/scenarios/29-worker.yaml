name: A worker does the bonding
chapter: Other designs
description: Callers queue a request and return; a background thread bonds. Is it the same problem?
strategy: worker
delays: {arrival: 1.5s}
arrivals:
  - {atoms: HHO, after: 1s, note: "T1 is a background thread. It sleeps until the queues hold a whole molecule."}
notes:
  - when: H1 leave
    note: H1's call has returned, and H1 has not bonded. It left only a request in the queue.
  - when: bond-begin
    note: >-
      T1 makes this release, not the atom's own thread. One thread doing every bond in turn cannot
      mix two molecules.
    pause: true
  - when: rest
    note: >-
      Simple and safe, but bonds never overlap and no caller learns that it has bonded. That is
      the own-release warning.
expect: {molecules: 1, leftover: none, broken: []}
