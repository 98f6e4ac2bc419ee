version: 1
molecule: H2O
strategy: barrier
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HH
- {atoms: O, after: 1.5392s}
- {atoms: H, after: 2.417216s}
schedule: [H1, H1, H1, H2, H2, H2, rest, O1, O1, O1, H1, H2, O1, H2, H1, O1, O1, H1,
  H2, H1, H2, H2, H2, H2, H2, H1, O1, rest, H3, H3, H3]
