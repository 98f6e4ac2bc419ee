name: Taking turns
chapter: One semaphore
description: One semaphore with one permit. Which of the rules can it keep?
strategy: one-permit
arrivals: HHH
schedule: H1 H1 H1  H2 H2  H1 H1  H2 H2 H2 H2  H3 H3 H3
pause: true
notes:
  - when: start
    note: >-
      Our first tool is the semaphore: a count of permits. Each gate was a
      semaphore. This one is called turn, and starts with a single permit.
  - when: H1 sem-wait
    note: >-
      sem is short for semaphore. sem_wait takes a permit, so the count drops to 0.
      There was one to take, so H1 did not have to wait at all.
  - when: H2 arrive
    ask: H1 is bonding and still has the permit. What will sem_wait do to H2?
    choices: [Let it through, Put it to sleep, Turn it away]
    answer: 2
    note: The count is 0, and sem_wait does not return until it has taken a permit.
  - when: H2 wait
    note: It puts H2 to sleep. A sleeping thread costs nothing while it waits.
  - when: H2 wake
    note: >-
      To post, with sem_post, is to add a permit, which wakes a sleeper. So bonds
      take turns and never overlap: the boundary is safe.
  - when: H3 bond-begin
    note: But H3 gets a turn like anybody else, and H H H is malformed.
  - when: rest
    note: A semaphore limits how many threads go at once, but not which ones.
expect: {molecules: 0, leftover: none, broken: [composition]}
