name: Broadcast wakes them all
chapter: Locks and conditions
description: Two hydrogens sleep until there is room. One molecule ends. Who needs to hear of it?
strategy: eager
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals:
  - {atoms: HHHHO, note: "No semaphores: a lock guards a count of each element. Like bond-first, this does not wait for partners."}
  - {atoms: O, after: 3s}
notes:
  - when: H3 wait
    note: >-
      This molecule has its two hydrogens. H3 gives up the lock and sleeps, in one indivisible
      step.
  - when: H3 wake
    note: >-
      O1 completed the molecule and reset the counts. There is room for two hydrogens, and the
      broadcast wakes both.
    pause: true
  - when: rest
    note: Two molecules. The next lesson has the same arrivals and changes one word.
expect: {molecules: 2, leftover: none, broken: []}
