name: A shorter monitor
chapter: Pitfalls with conditions
description: A hydrogen sleeps until there is room, and then there is room.
strategy: never-notifies
delays: {arrival: 1.6s, step: 100ms, bond: 400ms}
arrivals: HHHOHO
pause: true
notes:
  - when: start
    note: >-
      Back to the monitor that bonds under its lock, a line shorter. Four H and
      two O will come, so there should be two molecules.
  - when: before O1
    ask: H3 sleeps until in[H] is below 2. The oxygen will set it to 0. Will H3 wake?
    choices: ["Yes: there will be room", "No: nobody tells it"]
    answer: 2
    note: A sleeper runs no code, so it cannot notice that the count has changed.
  - when: O1 leave
    note: >-
      H3 sleeps on. There is room, but a condition does not watch the counts. It
      is only a place to sleep, and nobody broadcast.
  - when: H4 bond-begin
    note: A newcomer tests the count for itself and walks in, past the sleeping H3.
  - when: rest
    note: A thread that changes what sleepers wait for must wake them itself.
expect: {molecules: 1, leftover: HHO, broken: [progress]}
