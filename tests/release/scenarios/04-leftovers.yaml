name: Leftovers are not a deadlock
chapter: First steps
description: Four hydrogens and one oxygen. Two threads wait for ever, and nothing is wrong.
arrivals:
  - {atoms: HHO, note: "Four hydrogens will arrive, but only one oxygen. Count the molecules first."}
  - {atoms: HH, after: 4s, note: "One molecule is done. H3 and H4 arrive, and no oxygen is on its way."}
notes:
  - when: rest
    note: >-
      A deadlock has enough atoms and cannot use them; these two only lack an O. Press o to send
      one, or x to cancel and join them.
    pause: true
expect: {molecules: 1, leftover: HH, broken: []}
