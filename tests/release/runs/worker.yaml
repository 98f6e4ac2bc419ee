version: 1
molecule: H2O
strategy: worker
seed: 8
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HOHHOHH
schedule: [H1, T1, H1, T1, H1, H1>T1, O1, T1, T1, O1, O1>T1, O1, T1, H2, T1, H2, H2>T1,
  H2, T1, T1, H3, H3, T1, H3, H3, O2, O2, O2, T1, O2, T1, H4, H4, H4, H4, H5, T1,
  H5, T1, H5, H5, T1, T1, T1, T1, T1, T1, T1, T1, T1, T1, T1]
