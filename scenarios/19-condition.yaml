name: Sleeping without the lock
chapter: Locks and conditions
description: The same four atoms, and a new place to sleep.
strategy: eager
delays: {arrival: 3s}
arrivals: HHHO
pause: true
notes:
  - when: start
    note: >-
      We need to give up the lock and fall asleep in a single step. That is what a
      condition is for. This one is called room.
  - when: H3 lock
    ask: >-
      H3 holds the lock and sees that in[H] is 2: no room. It will call cond_wait.
      Who will hold the lock while it sleeps?
    choices: [Nobody, H3 keeps it]
    answer: 1
    note: cond_wait is handed the lock so that it can give it up.
  - when: H3 wait
    note: >-
      Nobody holds it. cond_wait freed the lock as H3 fell asleep, so the oxygen
      can get in.
  - when: O1 broadcast
    note: >-
      O1 completed the molecule and reset the counts. Its broadcast wakes every
      sleeper on the condition. But O1 still holds the lock.
  - when: H3 relock
    note: >-
      So H3 had to take the lock again before cond_wait returned. Now it finds
      room, and counts itself.
  - when: rest
    note: A condition lets a thread sleep without the lock, and return with it.
expect: {molecules: 1, broken: []}
