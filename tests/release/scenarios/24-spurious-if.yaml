name: A wake-up that nobody sent
chapter: Locks and conditions
description: POSIX lets a condition wait return for no reason. What does that do to an if?
strategy: if-not-while
spurious: true
delays: {arrival: 1.5s}
arrivals:
  - {atoms: HHH, note: "No oxygen will come, so nobody will ever broadcast. H3 should sleep for good."}
schedule: H1 H1 H1 H1 H1  H2 H2 H2 H2 H2  H3 H3 H3  H3~ H3 H3
notes:
  - when: H3 wait
    note: H3 is asleep and nobody is left to signal. The run is at rest, as far as any thread can tell.
  - when: H3 wake
    note: >-
      Nobody signalled and nothing has changed. This is a spurious wake-up, and POSIX allows it at
      any time.
    pause: true
  - when: H3 bond-begin
    note: >-
      H3 took waking as proof of room. With if, it takes no rival to break the molecule: one
      sleeper is enough.
expect: {molecules: 0, leftover: none, broken: [composition]}
