name: Passing the baton
chapter: Other designs
description: The atom that completes a molecule keeps the mutex. Who gives it up?
strategy: baton
arrivals: HHOH
schedule: H1 H1 H1 H1  H2 H2 H2 H2  O1 O1 O1 O1 O1  H3 H3
pause: true
notes:
  - when: start
    note: >-
      These gates start with no permits. Each atom counts itself under a mutex,
      then waits at its gate to be called.
  - when: H1 wake
    ask: >-
      O1 found enough atoms, so it posts a permit for each, and keeps the mutex.
      Another hydrogen is coming. Where will it wait?
    choices: [At its gate, At the barrier, At the mutex]
    answer: 3
    note: An atom's first line takes the mutex, and O1 has not given it up.
  - when: H3 wait
    note: >-
      At the mutex: it cannot even be counted. The mutex is now a baton, which
      belongs to the whole molecule.
  - when: H3 wake
    note: >-
      The last thread to reach the barrier gives it up. That need not be the one
      that took it, so this mutex is really a semaphore of one permit.
  - when: rest
    note: A baton passes from thread to thread, and no outsider can slip in between.
expect: {molecules: 1, leftover: H, broken: []}
