name: One barrier instead of two
chapter: Pitfalls with permits and barriers
description: The barrier's action reissues the permits, as before. Was the second needed?
strategy: early-reset
arrivals: HHOHHO
schedule: >
  H1 H1 H1  H2 H2 H2  O1 O1 O1 O1 O1 O1 O1  O1 O1
  H3 H3 H3  H4 H4 H4  O2 O2 O2 O2 O2 O2 O2  O2
pause: true
notes:
  - when: start
    note: >-
      Nobody returns its own permit here. The action of the one barrier reissues
      all three together, which is often said to be the safe way.
  - when: H1 wake
    ask: >-
      The barrier has opened, and the permits are free again. Three more atoms are
      on their way. Can one of them bond before H1 does?
    choices: ["Yes, if H1 is slow", "No: H1 was woken first"]
    answer: 1
    note: With the permits back, three newcomers can fill the barrier by themselves.
  - when: H3 arrive
    note: >-
      H1 and H2 are awake, but nothing says that they run soon. The scheduler
      leaves them standing, as it may, and runs the newcomers.
  - when: O2 bond-begin
    note: O2 has bonded ahead of O1's partners, and lands in O1's triple.
  - when: rest
    note: >-
      An action is not enough: the permits must come back after the bonds.
expect: {molecules: 0, leftover: none, broken: [composition, boundary]}
