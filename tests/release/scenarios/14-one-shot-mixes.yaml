name: A latch that stays open
chapter: Barriers
description: Each thread returns its own permit after a latch. Why is only the first molecule safe?
strategy: one-shot-mixes
delays: {arrival: 1.3s, step: 60ms, bond: 400ms}
arrivals:
  - {atoms: HHO, note: "Bond, wait at the latch, return your permit. The first time round, the latch holds."}
  - HHHHOO
notes:
  - when: H3 leave
    note: >-
      The latch is still open from molecule 1, so H3 went straight through and returned its permit
      without partners.
    pause: true
  - when: H5 bond-begin
    note: >-
      The permits now limit nothing, and a third hydrogen bonds. A barrier that is used again must
      close again.
expect: {molecules: 1, leftover: none, broken: [composition]}
