name: If against while
chapter: Pitfalls with conditions
description: Two monitors that differ in one word, and three hydrogens that wake.
strategy: if-not-while
compare: eager
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals: HHHHHO
pause: true
notes:
  - when: start
    note: >-
      Both monitors test for room, and sleep if there is none. The left one tests
      with if, and the right one with while.
  - when: O1 broadcast
    ask: >-
      On each side three hydrogens are awake, and there is room for two. How many
      will bond on the left?
    choices: [One, Two, All three]
    answer: 3
    note: A thread that wakes inside an if goes straight on, and tests nothing.
  - when: H5 bond-begin
    note: >-
      On the left, all three. There was room when H5 was woken and none when it
      got the lock, but it was past its if. On the right, while tested again.
  - when: rest
    note: >-
      Things can change between waking and running: use while, never if.
expect: {molecules: 1, leftover: none, broken: [composition]}
