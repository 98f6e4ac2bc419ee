name: One line shorter
chapter: One semaphore
description: The same semaphore, and exactly one molecule's atoms. Do they all bond?
strategy: never-posts
delays: {arrival: 3s}
arrivals: HHO
pause: true
notes:
  - when: start
    note: >-
      The same semaphore, with less code. Two H and one O will come, so all three
      should bond.
  - when: before H2
    ask: H1 has bonded and left, and H2 is next. Will it get a permit?
    choices: ["No: there is none left", "Yes: H1's is free again"]
    answer: 1
    note: Look for a sem_post in the code. There is none.
  - when: H2 wait
    note: >-
      H2 gets no permit. H1 never posted, and a permit does not come back by
      itself.
  - when: rest
    note: >-
      The run hangs: two are asleep, and nobody is left to wake them. That is a
      deadlock. The rule that nobody is stuck is called progress.
  - when: rest
    note: For every permit that is taken, some thread must post one.
expect: {molecules: 0, broken: [progress]}
