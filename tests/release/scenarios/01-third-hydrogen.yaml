name: The third hydrogen waits
chapter: First steps
description: Two permits, three hydrogens. Which one stays outside, and where does it wait?
arrivals:
  - {atoms: HH, note: "Each atom is a real thread. A hydrogen needs one of two permits."}
  - H
  - {atoms: O, after: 2s}
notes:
  - {when: H3 wait, note: "No permit is left, so H3 sleeps at the gate, not at the barrier."}
  - {when: rest, note: "H3 has the next permit and waits for partners. Press h and o to send them."}
expect: {molecules: 1, leftover: H, broken: []}
