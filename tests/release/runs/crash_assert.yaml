version: 1
name: "Breaking crash"
description: "The solution fails an assertion at line 34: obj->count == 2"
molecule: H2O
strategy: external
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- OHH
schedule: [O1, O1, O1]
