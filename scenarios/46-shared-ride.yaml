name: The shared ride
chapter: Beyond water
description: A car takes four of one party, or two of each, and one rider drives.
molecule: [D4, R4, D2R2]
labels: {D: Democrat, R: Republican, group: ride}
leader: {action: drive}
strategy: monitor
delays: {arrival: 800ms, step: 80ms}
arrivals: [DDDR, {atoms: R, after: 2s}, {atoms: DDD, after: 5s}]
pause: true
notes:
  - when: start
    note: >-
      A ride is four Democrats (D), four Republicans (R), or two of each. No fixed
      number of permits says that, so a monitor counts who is waiting.
  - when: R1 arrive
    ask: Three Democrats wait, and R1 makes four riders. Will the car go?
    choices: ["No: it needs another rider", "Yes: it is full"]
    answer: 1
    note: The monitor looks for an allowed ride, not just for four riders.
  - when: R1 wait
    note: >-
      The car stays: three and one is not allowed. One more of either party would
      make a ride.
  - when: lead
    note: >-
      Two of each are seated, and one Democrat stays behind. One rider, the
      leader, drives for all, and only once all four are in.
  - when: rest
    note: When several groups are allowed, count under a lock and choose among them.
expect: {molecules: 2, leftover: none, broken: []}
