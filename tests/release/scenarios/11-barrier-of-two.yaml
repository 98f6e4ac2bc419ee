name: A barrier of two
chapter: Barriers
description: Water has two elements, so this barrier counts to two. Who is left standing at it?
strategy: barrier-of-two
delays: {arrival: 2.5s}
arrivals:
  - {atoms: HHO, note: "Exactly one molecule arrives, so all three threads should return."}
notes:
  - when: H2 leave
    note: >-
      The barrier has opened for two hydrogens and reissued every permit. The oxygen has not even
      arrived.
    pause: true
  - when: rest
    note: >-
      O1 waits for a second thread that will never come. Six threads would pair off and hide this
      hang, so test small sizes too.
expect: {molecules: 1, leftover: none, broken: [progress]}
