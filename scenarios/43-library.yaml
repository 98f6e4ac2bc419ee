name: The library
chapter: Fairness and shutdown
description: libh2osync is the fair strategy, ready to link. This is its own source.
strategy: h2osync
delays: {arrival: 3s}
arrivals: HHHOHO
pause: true
notes:
  - when: start
    note: >-
      This is no toy: it is the source of a library that you can link into a
      program, run here a step at a time.
  - when: H3 wait
    ask: >-
      Three hydrogens wait, each on a spot of its own. The oxygen is next. Which of
      them will it leave asleep?
    choices: [H1, H2, H3]
    answer: 3
    note: It serves each element's queue from the front.
  - when: bond-begin
    note: >-
      H3, the newest, sleeps on. With a spot for each waiter, nobody is ever woken
      in vain.
  - when: rest
    note: Real code is longer, but it is the same lock, queues and wake-ups.
expect: {molecules: 2, leftover: none, broken: []}
