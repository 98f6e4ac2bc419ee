name: The river crossing
chapter: Beyond water
description: A boat takes four hackers, four serfs or two of each, and one of them rows.
molecule: [H4, S4, H2S2]
labels: {H: hacker, S: serf, group: crossing}
leader: {action: row}
strategy: fifo
delays: {arrival: 800ms, step: 80ms}
arrivals: [SHHH, {atoms: H, after: 2s}, {atoms: HSH, after: 4s}]
pause: true
notes:
  - when: start
    note: >-
      Hackers (H) and serfs (S) cross in fours, never three and one. It is the
      shared ride in other words, solved with a queue for each kind.
  - when: before H4
    ask: >-
      S1 came first of all, then three hackers. A fourth hacker is next. Will S1 be
      in the first boat?
    choices: ["Yes: it came first", "No: the hackers go"]
    answer: 2
    note: A serf needs another serf, and four hackers need nobody.
  - when: lead
    note: >-
      Four hackers have boarded, and one of them rows. S1 stays on the bank until
      a second serf comes.
  - when: rest
    note: A queue is fair only within its own kind, so a lone serf could starve.
expect: {molecules: 2, leftover: none, broken: []}
