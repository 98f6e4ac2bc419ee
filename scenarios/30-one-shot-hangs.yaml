name: A latch for a barrier
chapter: Pitfalls with permits and barriers
description: A home-made barrier, and three molecules' atoms in perfect order.
strategy: one-shot-hangs
delays: {arrival: 1.3s, step: 60ms, bond: 400ms}
arrivals: HHOHHOHHO
pause: true
notes:
  - when: start
    note: >-
      A latch holds threads until enough have come, and then opens. This one, made
      of a lock and a condition, counts three and reissues the permits.
  - when: before H3
    note: >-
      Molecule 1 is done, and the permits are back. So far it is as good as a
      barrier.
  - when: before H5
    ask: >-
      Two good molecules: a small test would stop here and pass. Will there be a
      third?
    choices: ["Yes, like the others", "Yes, but malformed", "No: the run hangs"]
    answer: 3
    note: The permits are reissued when the latch opens, and it has opened only once.
  - when: H5 wait
    note: >-
      H5 finds no permit. A latch opens once and stays open. Molecule 2 walked
      straight through it, so nobody reissued the permits.
  - when: rest
    note: A latch works only once, and it can take three molecules to show it.
expect: {molecules: 2, leftover: HHO, broken: [progress]}
