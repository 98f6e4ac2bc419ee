version: 1
molecule: H2O
strategy: one-shot-hangs
seed: 16
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HOHHOHH
schedule: [H1, H1, H1, O1, O1, O1, H1, H2, H1, H2, H1, H2, O1, H3, O1, H3, O1, H2,
  O2, H2, O2, H2>H3, H3, H2, H2>O2, H3, H4, H2, O2, H4, H2, O1, H1, O2, H4, O1>H1,
  H1, H5, H1, H3, H5, H3, O2, H3, H4, O2, H4, O2>H4, H4, H4]
