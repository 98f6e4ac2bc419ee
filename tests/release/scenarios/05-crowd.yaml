name: A shuffled crowd
chapter: First steps
description: Twenty-four atoms in random order, faster than they can bond. Is every triple still water?
delays: {arrival: 150ms, step: 80ms, bond: 400ms, jitter: 60ms}
arrivals:
  - atoms: HHO
    repeat: 8
    shuffle: true
    note: However long the queues grow, the gates let in only two H and one O.
notes:
  - when: O6 arrive
    note: >-
      A post may wake any sleeper, so a late arrival can overtake an early one. That is unfair,
      but every molecule is still right.
    pause: true
  - when: rest
    note: Eight molecules, and none malformed. Press s to give the same crowd to another strategy.
expect: {molecules: 8, leftover: none, broken: []}
