# Any letter case, _ for -, empty values, one item for a list, anchors, and bare numbers.
Name: &title Shorthands
DESCRIPTION: *title
chapter:
Molecule: H₂O
Strategy: Own_Permit
seed: 010
wakeup: FIFO
spurious: off
delays: {Arrival: 250, step: 0.01 s, bond: 2000us}
arrivals:
  - &two h, h
  - {atoms: [O], shuffle: no, pause: yes, note: One oxygen.}
  - *two
notes: {when: H1 Bond_Begin, note: One note., pause: on}
require: Own_Release
expect:
  molecules: 1
  leftover: {H: 2}
  broken:
