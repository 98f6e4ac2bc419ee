name: No synchronization at all
chapter: What the rules ask
description: Every thread bonds the moment it arrives. What is left to decide the output?
strategy: no-sync
delays: {arrival: 1.5s}
arrivals:
  - {atoms: OHOHHH, note: "Enough atoms for two molecules, and nothing to make any of them wait."}
notes:
  - when: O2 bond-begin
    note: >-
      O H O can never become water. This is the composition rule: each three releases in a row
      must be two H and one O.
    pause: true
  - when: rest
    note: >-
      The output is just the order of arrival. A solution has to hold back the threads that come
      too soon.
expect: {molecules: 0, leftover: none, broken: [composition]}
