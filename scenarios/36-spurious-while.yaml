name: The loop shrugs it off
chapter: Pitfalls with conditions
description: The same spurious wake-up, with while. What does it cost?
strategy: eager
seed: 3
spurious: true
delays: {arrival: 1.5s}
arrivals: HHH
schedule: H1 H1 H1 H1 H1  H2 H2 H2 H2 H2  H3 H3 H3  H3~ H3 H3
pause: true
notes:
  - when: start
    note: The same three hydrogens, and the monitor with while.
  - when: H3 wake
    ask: H3 wakes for no reason, as before. What will it do?
    choices: [Go back to sleep, Bond, Leave without bonding]
    answer: 1
    note: The loop sends it back to its test, and in[H] is still 2.
  - when: 16
    note: H3 tested the count, found no room, and went back to sleep.
  - when: 16
    note: With while, a needless wake-up costs a little time and nothing else.
expect: {molecules: 0, leftover: HHH, broken: []}
