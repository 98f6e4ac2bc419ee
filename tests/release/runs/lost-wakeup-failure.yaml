version: 1
name: "Breaking progress"
description: "The run hangs: 2 H + 1 O remain after molecule 1, enough for another,
  and it is never completed"
molecule: H2O
strategy: lost-wakeup
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HHHHOO
schedule: [H1, H1, H1, H1, H1, H2, H2, H2, H2, H2, H3, H3, H3, H4, H4, H4, O1, O1,
  O1, O1, O1>H3, O1, H3, H3, H3, H3, O2, O2, O2, O2, O2]
