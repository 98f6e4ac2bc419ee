name: A stream of atoms
chapter: Fairness and shutdown
description: Gates and two barriers, and atoms that keep coming. Does each get a turn?
wakeup: lifo
delays: {arrival: 700ms, step: 30ms, bond: 200ms}
arrivals: [HHH, {atoms: HHO, repeat: forever}]
limit: 33
pause: true
notes:
  - when: start
    note: >-
      A post may wake any sleeper. Here it always wakes the newest, as it is
      allowed to. Thirty-three atoms will come.
  - when: H3 wait
    ask: H3 is the first to wait at the gate. In which molecule will it bond?
    choices: [The second, A later one, None of them]
    answer: 3
    note: Whenever two permits come back, two newer hydrogens will be asleep as well.
  - when: H4 wake
    note: >-
      Two permits came back and woke H5 and H4. H3 has waited longer than either,
      and sleeps on.
  - when: O5 leave
    note: >-
      Every molecule is right, and each takes two more hydrogens past H3. Being
      passed over for ever is called starvation.
  - when: rest
    note: >-
      H3 never bonded. It was overtaken 18 times, and only the end of the stream
      stopped the count. A fair strategy lets no thread starve.
  - when: rest
    note: A strategy can keep all three rules and still be unfair.
expect: {molecules: 10, leftover: HHH, broken: []}
