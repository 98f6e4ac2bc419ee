name: A slow bond inside the lock
chapter: Locks and conditions
description: Each bond takes three seconds. How long does a molecule take?
strategy: eager
delays: {arrival: 600ms, bond: 3s}
arrivals: HHO
schedule: H1 H1 H1  H2 H2  O1 O1
pause: true
notes:
  - when: start
    ask: >-
      The same monitor, but a bond now takes three seconds. How long will the three
      bonds take in all?
    choices: [Three seconds, Six seconds, Nine seconds]
    answer: 3
    note: The release is between lock and unlock, so only one can run at a time.
  - when: O1 wait
    note: >-
      H2 and O1 belong in this very molecule, yet they cannot even be counted. H1
      holds the lock for its whole bond.
  - when: rest
    note: >-
      Three bonds, one after another: nine seconds. Press t to see them end to end
      on the timeline.
  - when: rest
    note: Slow work under a lock makes every other thread wait for it.
expect: {molecules: 1, leftover: none, broken: []}
