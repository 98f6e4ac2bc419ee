name: The roller coaster
chapter: Beyond water
description: A car runs only with a full load of four passengers. Which molecule is that?
molecule: CP4
labels: {C: car, P: passenger, group: ride}
leader: {action: run, element: C}
strategy: fifo
delays: {arrival: 800ms, step: 80ms}
arrivals: [CPPPP, {atoms: PPPPP, after: 4s}, {atoms: C, after: 2s}]
pause: true
notes:
  - when: start
    note: >-
      A ride is a molecule of one car (C) and four passengers (P), and its leader
      is always the car. Getting off again is left out.
  - when: P3 wait
    note: Three passengers are not a full load, so the car waits too.
  - when: lead
    note: All four have boarded, and only now does the car run.
  - when: before C2
    ask: >-
      Five passengers wait, and the car is coming back, as a new thread. Who will be
      left behind?
    choices: ["P5, the first to come", "P9, the last", Nobody]
    answer: 2
    note: The car takes four, from the front of the queue.
  - when: rest
    note: >-
      P9, the last to come, is left. It waits for the next ride, as the third
      hydrogen waited for the next molecule.
  - when: rest
    note: Whenever threads must go in groups, ask who may go, and when.
expect: {molecules: 2, leftover: P, broken: []}
