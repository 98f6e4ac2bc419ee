name: Nobody will broadcast
chapter: Pitfalls with conditions
description: Three hydrogens and no oxygen. Surely if is safe here?
strategy: if-not-while
spurious: true
delays: {arrival: 1.5s}
arrivals: HHH
schedule: H1 H1 H1 H1 H1  H2 H2 H2 H2 H2  H3 H3 H3  H3~ H3 H3
pause: true
notes:
  - when: start
    note: >-
      The monitor with if again. No oxygen will come, so nobody will ever signal
      or broadcast.
  - when: H3 wait
    ask: H3 is asleep, and no other thread is left. Can it ever bond?
    choices: ["Yes: it may wake anyway", "No: nobody can wake it"]
    answer: 1
    note: >-
      Strange but true: cond_wait does not promise to sleep until it is woken.
  - when: H3 wake
    note: >-
      H3 is awake, and nobody woke it. This is a spurious wake-up. POSIX, the
      standard for threads, allows one at any time.
  - when: H3 bond-begin
    note: H3 took waking as proof of room, and made H H H.
  - when: H3 leave
    note: A wait on a condition can end for no reason, so if is never safe.
expect: {molecules: 0, leftover: none, broken: [composition]}
