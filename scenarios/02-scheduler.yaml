name: Who moves next?
chapter: Threads, and the problem
description: Three threads have all arrived. Which of them goes first?
strategy: no-sync
arrivals: HHO
schedule: H1 H2 O1  O1 H2 H1  H2 O1 H1
pause: true
notes:
  - when: start
    note: >-
      Last time each thread was done before the next one came. Real threads are
      not so polite.
  - when: O1 arrive
    ask: >-
      Three threads stand at one line: O1, and two more (+2). H1 came first and O1
      last. Must H1 be the first to bond?
    choices: ["Yes: first come, first served", "No: any of them may"]
    answer: 2
    note: Nothing in the code says who goes first, so any of the three may.
  - when: O1 bond-begin
    note: >-
      O1, this time. The scheduler, a part of your computer's operating system,
      picks who takes each step. It owes nothing to the thread that came first.
  - when: H1 bond-begin
    note: >-
      All three are bonding at once. O, H, H is water too: within a triple, any
      order will do.
  - when: H2 leave
    note: >-
      O1 began first, yet H2 finished first. The scheduler may hold up any thread,
      at any step, for as long as it likes.
  - when: rest
    note: You cannot choose who moves next, so your code must be right whoever does.
expect: {molecules: 1, leftover: none, broken: []}
