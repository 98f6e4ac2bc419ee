name: Bonding first, waiting afterwards
chapter: What the rules ask
description: The best-known solution prints only valid triples. But does a thread wait for its partners?
strategy: bond-first
arrivals:
  - {atoms: H, note: "Here the barrier comes after the release. The permits still allow only two H and one O."}
  - {atoms: H, after: 3s}
  - {atoms: O, after: 3s}
notes:
  - when: H1 bond-begin
    note: >-
      H1 bonds with no other atom in existence. The problem says that it must wait for its
      partners: this is the quorum rule.
    pause: true
  - when: H2 wait
    note: >-
      Two hydrogens have bonded and only now wait. If no oxygen ever came, HH would already be
      printed.
  - when: rest
    note: >-
      The triple is valid, so no test of the output can object. Many accept this reading, so
      quorum is a warning unless you require it.
expect: {molecules: 1, leftover: none, broken: []}
