name: A barrier per element
chapter: Barriers
description: Hydrogens meet in twos and oxygens in ones. What ties the two elements together?
strategy: barrier-per-element
delays: {arrival: 2s}
arrivals:
  - {atoms: OOHHHH, note: "The H barrier counts two threads and the O barrier one. Each reissues its own permits."}
notes:
  - when: O1 leave
    note: >-
      A barrier of one holds nobody. O1 has put the O permit back and gone, and its molecule has
      no hydrogen yet.
    pause: true
  - when: O2 bond-begin
    note: >-
      So a second oxygen enters the same molecule. Each element keeps its own count, and nothing
      keeps the counts in step.
  - when: rest
    note: All the atoms of a molecule must meet at one barrier.
expect: {molecules: 0, leftover: none, broken: [composition]}
