name: A permit returned too soon
chapter: Who returns the permits, and when
description: Bond, give back your permit, then wait at the barrier. Who takes that permit?
strategy: early-permit
delays: {arrival: 2s}
arrivals:
  - {atoms: HHHHOO, note: "Two H permits should mean two hydrogens to a molecule. Watch the H gate."}
notes:
  - when: H1 wait
    note: >-
      H1 waits for its partners, but its permit is free again. The gate has forgotten that this
      molecule already has an H.
    pause: true
  - when: H3 bond-begin
    note: >-
      H3 took a permit that came back too soon. A permit is a place in the molecule, and must be
      held until the molecule is whole.
expect: {molecules: 0, leftover: none, broken: [composition]}
