name: A hydrogen starves
chapter: Fairness and shutdown
description: An endless stream, and a semaphore that wakes its newest sleeper. Does H3 ever get a turn?
wakeup: lifo
delays: {arrival: 700ms, step: 30ms, bond: 200ms}
arrivals:
  - {atoms: HHH, note: "Keep your eye on H3. A semaphore may wake any sleeper, and this one always picks the newest."}
  - {atoms: HHO, repeat: forever}
limit: 33
notes:
  - when: H4 wake
    note: Two permits came back and woke H5 and H4. H3 has waited longer than either, and sleeps on.
    pause: true
  - when: O5 leave
    note: >-
      Every molecule is correct, and each new one takes two more hydrogens past H3. The system
      makes progress; H3 makes none.
  - when: rest
    note: >-
      H3 has waited about 22 seconds and been overtaken 18 times. Only the lesson's limit stopped
      the count. This is starvation.
expect: {molecules: 10, leftover: HHH, broken: []}
