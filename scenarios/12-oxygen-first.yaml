name: The oxygen comes first
chapter: Gates and a barrier together
description: Gates choose who, and the barrier chooses when. One molecule, start to finish.
strategy: own-permit
delays: {arrival: 3s}
arrivals: OHH
pause: true
notes:
  - when: start
    note: >-
      Gates choose who but not when. A barrier chooses when but not who. So use
      both: gate, barrier, bond, and give the permit back.
  - when: O1 sem-wait
    ask: O1 has its permit, and nobody is in its way. Will it bond now?
    choices: ["Yes, at once", Once one H has come, Once two H have come]
    answer: 3
    note: The next line of its code is barrier_wait, and O1 is alone.
  - when: O1 wait
    note: Not yet. O1 sleeps at the barrier, and keeps the permit while it does.
  - when: H2 barrier-wait
    note: >-
      Only permit holders reach the barrier, and there are two H permits and one O
      permit. So any three that fill it are water.
  - when: sem-post
    note: A permit goes back only now, after both the barrier and the bond.
  - when: rest
    note: The gates pick two H and one O, and the barrier makes them go together.
expect: {molecules: 1, leftover: none, broken: []}
