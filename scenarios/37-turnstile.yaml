name: A barrier made by hand
chapter: Other designs
description: A count and two semaphores make a barrier that can be used again.
strategy: turnstile
arrivals: HHHO
pause: true
notes:
  - when: start
    note: >-
      A turnstile is a semaphore kept at zero, and posted to let threads through.
      One stands before the bond, and one after it.
  - when: H1 wait
    note: >-
      H1 has counted itself inside, and sleeps at the first turnstile. The third
      atom to come inside will post it three times.
  - when: H3 wait
    ask: >-
      Two hydrogens are inside already, so H3 waits for room. Will it get in as soon
      as one of them has bonded?
    choices: ["Yes: one place is free", "No: only after all three"]
    answer: 2
    note: >-
      A place is given up only after the second turnstile, which waits for all
      three.
  - when: bond-end
    note: >-
      H3 still waits. One bond is over, but that thread keeps its place inside.
      The second turnstile will hold it until all three have bonded.
  - when: H3 wake
    note: Only past the second turnstile does a thread give up its place.
  - when: rest
    note: Two turnstiles keep a fast thread from lapping the slow ones.
expect: {molecules: 1, leftover: H, broken: []}
