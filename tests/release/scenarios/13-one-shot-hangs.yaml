name: A latch is not a barrier
chapter: Barriers
description: A latch opens once and stays open. Two molecules come out right. What about the third?
strategy: one-shot-hangs
delays: {arrival: 1.3s, step: 60ms, bond: 400ms}
arrivals:
  - {atoms: HHO, note: "The latch counts three threads, reissues the permits and opens. Its count is never reset."}
  - {atoms: HHO, note: "Molecule 2 uses the permits that were reissued when the latch opened."}
  - HHO
notes:
  - when: O2 leave
    note: >-
      Two good molecules: a small test stops here and passes. But the latch was already open, so
      nobody reissued the permits.
    pause: true
  - when: H5 wait
    note: H5 waits for a permit, and no thread is left to post one.
  - when: rest
    note: A whole molecule is asleep at the gates. This bug takes three to show.
expect: {molecules: 2, leftover: HHO, broken: [progress]}
