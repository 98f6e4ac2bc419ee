name: While looks again
chapter: Locks and conditions
description: A broadcast wakes three hydrogens, and there is room for two.
strategy: eager
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals: HHHHHO
pause: true
notes:
  - when: start
    note: >-
      The same monitor. This time three hydrogens will be asleep when the oxygen
      makes room for two.
  - when: O1 broadcast
    ask: >-
      All three are awake, and each must get the lock again. What will the last of
      them do?
    choices: [Bond as well, Go back to sleep, Give up and leave]
    answer: 2
    note: By the time that it has the lock, the other two will have taken the room.
  - when: 37
    note: >-
      H5 got the lock last, and the room was gone. The while loop made it test the
      count again, so it goes back to sleep.
  - when: rest
    note: A wake-up is only a hint to look again, so wait in a while loop.
expect: {molecules: 1, leftover: HHH, broken: []}
