version: 1
name: "Breaking race"
description: "H2 at line 28 and H1 at line 28 both use count with nothing to order
  them, and one of them writes"
molecule: H2O
strategy: external
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- HHO
schedule: [H1, H1, H1, H1, H1, H2, H2, H2, H2]
