name: Nobody is told
chapter: Locks and conditions
description: The condition that a thread waits for comes true. Does that wake it?
strategy: never-notifies
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals:
  - {atoms: HHHOHO, note: "The same monitor, with no signal and no broadcast."}
notes:
  - when: O1 leave
    note: >-
      The counts are reset, so there is room for H3. But a condition variable does not watch the
      condition: somebody has to call it.
    pause: true
  - when: H4 bond-begin
    note: A newcomer tests the count for itself and walks in, past the sleeping H3.
  - when: rest
    note: Molecule 2 lacks one hydrogen, and H3 is right there, asleep for ever.
expect: {molecules: 1, leftover: HHO, broken: [progress]}
