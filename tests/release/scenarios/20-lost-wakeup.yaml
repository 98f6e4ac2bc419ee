name: Signal wakes only one
chapter: Locks and conditions
description: The same monitor with signal for broadcast. There is room for two. Who tells the second?
strategy: lost-wakeup
wakeup: fifo
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals:
  - {atoms: HHHHO, note: "The same arrivals, but the thread that completes a molecule calls signal."}
  - {atoms: O, after: 3s}
notes:
  - when: H3 wake
    note: There is room for two hydrogens, but a signal wakes one sleeper. H4 hears nothing.
    pause: true
  - when: rest
    note: >-
      The next signal comes when molecule 2 is whole, and molecule 2 needs H4. When a change can
      help several sleepers, broadcast.
expect: {molecules: 1, leftover: HHO, broken: [progress]}
