name: A slow bond outside the lock
chapter: Other designs
description: "Decide under the lock, and work outside it. The same slow bonds: how long now?"
strategy: monitor
delays: {arrival: 600ms, bond: 3s}
arrivals:
  - {atoms: HHO, note: "The same three-second bonds. This monitor uses its lock only to count atoms and hand out tickets."}
notes:
  - when: H1 wake
    note: >-
      A whole molecule is waiting, so O1 has issued its tickets. No more are issued until all
      three have bonded.
  - when: 19
    note: >-
      All three are bonding at once, and the lock is free. The count in "bonding", not the lock,
      keeps the next molecule out.
    pause: true
  - when: rest
    note: >-
      Three bonds side by side: about three seconds, not nine. Press t to see them overlap.
expect: {molecules: 1, leftover: none, broken: []}
