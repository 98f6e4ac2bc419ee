name: Waiting for each other
chapter: One barrier
description: A barrier of three, used twice. When does it open?
strategy: no-gates
delays: {arrival: 3s}
arrivals: HHOOHH
pause: true
notes:
  - when: start
    note: >-
      Put the semaphores away. Our second tool is the barrier: it holds threads
      until enough have come. This one counts to three.
  - when: H1 wait
    note: H1 calls barrier_wait and sleeps. At last an atom waits for partners.
  - when: O1 barrier-wait
    note: The third thread does not sleep. It opens the barrier and wakes the others.
  - when: before O2
    note: The first three have gone, and O2 is next. Is the barrier still open?
  - when: O2 wait
    note: >-
      O2 waits: the barrier closed behind the others, and counts afresh.
  - when: rest
    note: A barrier lets threads go a full group at a time, again and again.
expect: {molecules: 2, leftover: none, broken: []}
