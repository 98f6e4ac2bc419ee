version: 1
molecule: H2O
strategy: external
seed: 3
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HOHHOH
schedule: [H1, T1, H1, H1, T1, T1, O1, O1, O1, H2, H2>T1, H2, T1, T1, H3, T1>H2, H2,
  H3, T1>H1, T1>O1, H1, H3, H2, T1, O1, H1, O1, O2, O2, O2, H2, H4, H1, H2>T1, H4,
  O1, H1, T1, H4, O1, T1, T1, T1, T1, T1, T1>H4, T1>H3, H4, H3, H4, T1>O2, T1, O2,
  H3, O2, H4, H3, H4>T1, O2, H3, T1, O2, T1, T1, T1]
