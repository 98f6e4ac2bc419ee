version: 1
name: "Breaking composition"
description: "Molecule 1 is malformed: it has two O (O1, O2), and H2O takes one"
molecule: H2O
strategy: early-permit
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- OOHHHH
schedule: [O1, O1, O1, O1, O1, O2, O2, O2]
