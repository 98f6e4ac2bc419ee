name: The river crossing
chapter: Beyond water
description: The boat takes four hackers, four serfs or two of each, and one rows. Have you seen this before?
molecule: [H4, S4, H2S2]
labels: {H: hacker, S: serf, group: crossing}
leader: {action: row}
strategy: fifo
delays: {arrival: 800ms, step: 80ms}
arrivals:
  - {atoms: SHHH, note: "The shared ride in other words, solved this time with a queue for each kind."}
  - {atoms: H, after: 2s}
  - {atoms: HSH, after: 4s}
notes:
  - when: H3 wait
    note: One serf with three hackers is not allowed, so four wait beside an empty boat.
    pause: true
  - when: lead
    note: >-
      Four hackers have boarded, and one of them rows. S1 came first and is still on the bank: a
      queue orders only its own kind.
  - when: rest
    note: >-
      S1 crossed when a second serf came. Had only hackers kept coming, it would have waited for
      ever.
expect: {molecules: 2, leftover: none, broken: []}
