name: The loop shrugs it off
chapter: Locks and conditions
description: The same spurious wake-up, with while. What does it cost?
strategy: eager
spurious: true
delays: {arrival: 1.5s}
arrivals:
  - {atoms: HHH, note: "The same three hydrogens, and the same spurious wake-up for H3."}
schedule: H1 H1 H1 H1 H1  H2 H2 H2 H2 H2  H3 H3 H3  H3~ H3 H3
notes:
  - when: H3 wait
    note: H3 is asleep and nobody is left to signal. The run is at rest, as far as any thread can tell.
  - when: H3 wake
    note: H3 wakes for no reason, as before.
  - when: 16
    note: >-
      H3 tested the count, found no room and went back to sleep. With while, a needless wake-up
      costs time and nothing else.
    pause: true
expect: {molecules: 0, leftover: HHH, broken: []}
