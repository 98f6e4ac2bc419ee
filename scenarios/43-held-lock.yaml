name: held-lock
chapter: First steps, one by one
description: What does it do with a third hydrogen?
strategy: held-lock
delays: {arrival: 3s}
arrivals:
  - {atoms: HHHO, note: Three hydrogens come before the oxygen.}
expect: {broken: [progress]}
