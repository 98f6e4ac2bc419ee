version: 1
name: "Breaking spin"
description: "O2 goes round a loop at line 36 that changes nothing, instead of sleeping"
molecule: H2O
strategy: external
seed: 1
wakeup: random
delays: {arrival: 600ms, step: 150ms, bond: 800ms, jitter: 0ms}
arrivals:
- OOHHHH
notes:
- {when: 6, note: "O2 goes round a loop at line 36 that changes nothing, instead of
    sleeping", pause: true}
schedule: [O1, O1, O2, O2, O2, O2]
