name: The roller coaster
chapter: Beyond water
description: A car runs only with a full load of four passengers, ride after ride. Which molecule is that?
molecule: CP4
labels: {C: car, P: passenger, group: ride}
leader: {action: run, element: C}
strategy: fifo
delays: {arrival: 800ms, step: 80ms}
arrivals:
  - {atoms: CPPPP, note: "A ride is a molecule of one car and four passengers. Its leader is always the car."}
  - {atoms: PPPPP, after: 4s}
  - {atoms: C, after: 2s, note: "The car is back, as a new thread. It takes the four who have waited longest."}
notes:
  - when: P3 wait
    note: Three passengers are not a full load, so the car waits too.
  - when: lead
    note: >-
      All four have boarded, and only now does the car run. Nobody boards the next ride before it
      has.
    pause: true
  - when: rest
    note: >-
      P9 waits for the next ride. This is the coaster's admission rule only: getting off again is
      left out.
expect: {molecules: 2, leftover: P, broken: []}
