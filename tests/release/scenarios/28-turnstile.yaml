name: A barrier made by hand
chapter: Other designs
description: A counter and two semaphores make a reusable barrier. Why does it take two turnstiles?
strategy: turnstile
arrivals:
  - {atoms: HHHO, note: "The inside counts admit two H and one O. One turnstile stands before the bond and one after it."}
notes:
  - when: H1 wait
    note: >-
      The first turnstile is a semaphore at zero. The third atom to come inside will post it three
      times.
  - when: H3 wait
    note: Two hydrogens are inside already, so H3 waits for room.
  - when: bond-end
    note: >-
      One bond is over, but that thread keeps its place inside. The second turnstile holds it
      until all three have bonded.
    pause: true
  - when: H3 wake
    note: >-
      Only past the second turnstile does a thread give up its place. So no newcomer can disturb
      the count of the molecule before.
expect: {molecules: 1, leftover: H, broken: []}
