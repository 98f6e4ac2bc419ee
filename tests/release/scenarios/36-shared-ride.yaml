name: The shared ride
chapter: Beyond water
description: A car takes four of one party, or two of each, and one rider calls drive. Who may go?
molecule: [D4, R4, D2R2]
labels: {D: Democrat, R: Republican, group: ride}
leader: {action: drive}
strategy: monitor
delays: {arrival: 800ms, step: 80ms}
arrivals:
  - {atoms: DDDR, note: "Three groups are allowed, so no fixed number of permits can describe them. A monitor counts who is waiting."}
  - {atoms: R, after: 2s}
  - {atoms: DDD, after: 5s}
notes:
  - when: R1 wait
    note: >-
      Four riders are waiting, but three and one is not allowed. One more of either party would
      make a ride.
    pause: true
  - when: lead
    note: >-
      Two of each are seated, and one Democrat stays behind. Exactly one rider drives, and only
      once all four are in.
  - when: rest
    note: The Democrat who stayed behind went with three more. Two rides, and one driver for each.
expect: {molecules: 2, leftover: none, broken: []}
