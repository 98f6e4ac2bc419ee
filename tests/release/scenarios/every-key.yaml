version: 1
name: Every key
description: "Each key of format 1: once, at least."
chapter: Formats
molecule: [D4, R4, D2R2]
labels: {D: Democrat, R: Republican, group: ride}
leader: {action: drive, element: any}
strategy: monitor
seed: 42
wakeup: lifo
spurious: true
delays: {arrival: 400ms, step: 1500us, bond: 0.8s, jitter: 1ms}
arrivals:
  - DR
  - {atoms: DR, repeat: 2, shuffle: true, after: 1.5 s, note: "Four more.", pause: true}
  - {atoms: D, repeat: forever}
limit: 7
notes:
  - {when: 3, note: A step., pause: true}
  - {when: D1 arrive, note: An arrival.}
  - {when: D1 wait, note: A wait.}
  - {when: wake, note: A wake.}
  - {when: bond-begin, note: A beginning.}
  - {when: bond-end, note: An end.}
  - {when: lead, note: A leader.}
  - {when: leave, note: A return.}
  - {when: rest, note: At rest.}
  - {when: cancel, note: A cancellation.}
schedule: [D1, D1, R1@1.5s]
require: [quorum, own-release]
expect: {molecules: 1, broken: []}
