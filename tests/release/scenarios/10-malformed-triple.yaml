name: A barrier is not enough
chapter: Barriers
description: Take the gates away and keep a barrier of three. Which three does it let through?
strategy: no-gates
arrivals:
  - {atoms: HHH, note: "This solution has no gates: every thread goes straight to a barrier of three."}
  - {atoms: OOO, after: 3s}
  - {atoms: HHH, after: 3s}
notes:
  - when: H3 arrive
    note: H1 and H2 need an oxygen. But a barrier counts threads, and H3 is a thread.
    pause: true
  - when: O1 arrive
    note: The oxygens come too late for those hydrogens, and make a triple of their own.
  - when: rest
    note: >-
      Six H and three O, and no water. Press s and pick barrier to see the same arrivals with
      gates.
expect: {molecules: 0, leftover: none, broken: [composition]}
