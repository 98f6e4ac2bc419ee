name: A worker does the bonding
chapter: Other designs
description: Atoms leave a request in a queue, and a background thread does the rest.
strategy: worker
delays: {arrival: 1.5s}
arrivals: [{atoms: HHO, after: 1s}]
pause: true
notes:
  - when: start
    note: >-
      T1 is a worker: a background thread, and no atom. It sleeps until the queues
      hold a whole molecule.
  - when: H1 leave
    ask: >-
      H1's call has returned, and H1 has not bonded. It left only a request in the
      queue. Which thread will make its release?
    choices: ["H1, called back", The oxygen, The worker]
    answer: 3
    note: The release is in the worker's code, and not in the atom's.
  - when: bond-begin
    note: >-
      T1 makes it. One thread that makes every release in turn cannot mix two
      molecules. But no atom ever learns that it has bonded.
  - when: rest
    note: Giving all the work to one thread is simple and safe, but never parallel.
expect: {molecules: 1, leftover: none, broken: []}
