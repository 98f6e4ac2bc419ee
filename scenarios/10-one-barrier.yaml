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
    ask: The first three have gone, and O2 is next. Is the barrier still open?
    choices: ["No: O2 waits for two more", "Yes: O2 walks through"]
    answer: 1
    note: A barrier opens for one group only, and then starts counting again.
  - when: O2 wait
    note: >-
      O2 waits: the barrier closed behind the others, and counts afresh.
  - when: rest
    note: A barrier lets threads go a full group at a time, again and again.
expect: {molecules: 2, leftover: none, broken: []}
