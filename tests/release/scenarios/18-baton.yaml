name: Passing the baton
chapter: Who returns the permits, and when
description: The atom that completes a molecule keeps the mutex. Who gives it up, and when?
strategy: baton
arrivals:
  - {atoms: HHOH, note: "The gates start with no permits. Each atom counts itself in under a mutex, then waits to be called."}
schedule: H1 H1 H1 H1  H2 H2 H2 H2  O1 O1 O1 O1 O1  H3 H3
notes:
  - when: H1 wake
    note: >-
      O1 found enough atoms for a molecule. It posts one permit for each member, and does not give
      up the mutex.
  - when: H3 wait
    note: >-
      So H3 cannot even be counted. The mutex now belongs to the whole molecule, until all three
      have bonded.
    pause: true
  - when: H3 wake
    note: >-
      The last thread to reach the barrier posts the mutex. That need not be the one that took it,
      which is why it is a semaphore.
expect: {molecules: 1, leftover: H, broken: []}
