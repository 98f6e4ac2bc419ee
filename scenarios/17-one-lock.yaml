name: One lock
chapter: Locks and conditions
description: The threads count themselves under a lock. Is counting enough?
strategy: one-lock
arrivals: HHH
schedule: H1 H1 H1  H2 H2  H1 H1  H2 H2 H2 H2  H3 H3 H3
pause: true
notes:
  - when: start
    note: >-
      Start again, with other tools. The threads share a count of each element.
      Two that add to a count at once can lose an addition, so it needs a lock.
  - when: H1 lock
    note: >-
      A lock, or mutex, is held by one thread at a time. H1 holds it, so H1 alone
      may touch the counts: in[H] is now 1.
  - when: H2 arrive
    ask: H1 is bonding, with the lock still held. Can H2 count itself now?
    choices: ["Yes: counting is quick", "No: it must wait for H1"]
    answer: 2
    note: To count itself H2 needs the lock, and only one thread can hold that.
  - when: H2 wait
    note: >-
      H2 must sleep until the lock is free. Unlike a permit, a lock must be given
      up by the very thread that took it.
  - when: H3 bond-begin
    note: >-
      in[H] is 3, which is exactly right, and H H H is malformed. H3 could have
      seen that there was no room, but it had no way to wait for some.
  - when: rest
    note: A lock keeps shared data right, but cannot wait for that data to change.
expect: {molecules: 0, leftover: none, broken: [composition]}
