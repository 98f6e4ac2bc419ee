name: A newcomer gets in early
chapter: Pitfalls with permits and barriers
description: One atom returns its permit while its partners have yet to bond.
strategy: own-permit
arrivals: HHHOHO
schedule: H1 H1 H1  H2 H2 H2  H3 H3  O1 O1 O1  H1 H1 H1 H1  H3 H3  H4 O2
pause: true
notes:
  - when: start
    note: >-
      It is often said that a thread must never return its own permit. Put that to
      the test, with a scheduler that favours H1.
  - when: H1 leave
    ask: >-
      H1 has returned its permit, and H2 and O1 have not even begun to bond. H3 will
      take it. Can H3 bond before they do?
    choices: ["No: it must wait for them", "Yes: it has a permit"]
    answer: 1
    note: A permit gets H3 only as far as the barrier, which needs two more threads.
  - when: 17
    note: >-
      The barrier holds H3. To fill again it needs all three permits, and the last
      comes back only when all of molecule 1 has bonded.
  - when: rest
    note: Returning your own permit is safe, after both the barrier and the bond.
expect: {molecules: 2, leftover: none, broken: []}
