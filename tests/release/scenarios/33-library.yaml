name: The library
chapter: Fairness and shutdown
description: libh2osync is fifo made ready to link. This is its own source, stepped.
strategy: h2osync
delays: {arrival: 3s}
arrivals: HHHOHO
notes:
  - {when: H3 wait, note: "Each waiter sleeps on a spot of its own, so nobody is ever woken in vain.", pause: true}
  - {when: rest, note: "H1 and H2 came first and went first. Press v to try every interleaving."}
expect: {molecules: 2, leftover: none, broken: []}
