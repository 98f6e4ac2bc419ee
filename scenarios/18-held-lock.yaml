name: A lock and the gates
chapter: Locks and conditions
description: The gates make a third hydrogen wait, and a lock guards the count.
strategy: held-lock
delays: {arrival: 3s}
arrivals: HHHO
pause: true
notes:
  - when: start
    note: >-
      Borrow the gates to do the waiting. Under the lock, each atom takes a
      permit, bonds and counts itself. The third to bond reissues the permits.
  - when: H3 wait
    ask: >-
      H3 finds no permit and sleeps, as it should. The oxygen that will complete the
      molecule is next. How far will it get?
    choices: [It waits for the lock, It waits at its gate, It bonds]
    answer: 1
    note: H3 fell asleep between its lock and its unlock.
  - when: rest
    note: >-
      O1 gets no further than the lock, which H3 took to bed with it. H3 waits for
      O1 to reissue, and O1 waits for H3 to unlock: a deadlock.
  - when: rest
    note: Never sleep while holding a lock that your waker needs.
expect: {molecules: 0, broken: [progress]}
