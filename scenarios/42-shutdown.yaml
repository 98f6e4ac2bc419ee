name: Shutting down in mid-stream
chapter: Fairness and shutdown
description: The program must end while a molecule is bonding. Who gets to finish?
strategy: fifo
arrivals: [{atoms: HHO, repeat: forever}]
limit: 30
schedule: >
  H1 H1 H1 H1  H2 H2 H2 H2  O1 O1 O1 O1 O1 O1  H1 H1
  H3 H3 H3 H3  H4 H4 H4 H4  O2 O2 O2 O2  close  T1
pause: true
notes:
  - when: start
    note: >-
      A shutdown ends a run. Every thread must be joined: it must return, and be
      seen to. An atom that returns without bonding is cancelled.
  - when: 29
    ask: >-
      T1 is a thread that will shut the run down. H1 is bonding, H2 and O1 have been
      called, and three more are queued. How many of the six will bond?
    choices: [Only H1, Three, All six]
    answer: 2
    note: A molecule that has begun must be finished, and no other may begin.
  - when: H3 wake
    note: >-
      T1 marks each queued atom as refused, then wakes it. A sleeper that nobody
      wakes can never be joined.
  - when: cancel
    note: >-
      A refused atom returns without bonding. H2 and O1 go on, since half a
      molecule cannot be taken back.
  - when: 51
    note: To shut down, finish what has begun, and wake the rest to turn them away.
expect: {molecules: 1, leftover: HHO, broken: []}
