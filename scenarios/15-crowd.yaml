name: A shuffled crowd
chapter: Gates and a barrier together
description: Twenty-four atoms in random order, faster than they can bond.
delays: {arrival: 150ms, step: 80ms, bond: 400ms, jitter: 60ms}
arrivals: [{atoms: HHO, repeat: 8, shuffle: true}]
pause: true
notes:
  - when: start
    ask: >-
      Sixteen H and eight O, shuffled, and all in a hurry. How many malformed
      triples will there be?
    choices: [None, A few, All eight]
    answer: 1
    note: However many come, only two H and one O can hold permits at once.
  - when: O6 arrive
    note: >-
      The crowd grows outside the gates. Inside them there are never more than two
      H and one O.
  - when: O4 bond-begin
    note: >-
      A post may wake any sleeper, so O4 has overtaken an oxygen that came
      earlier. None of the three rules forbids that.
  - when: rest
    note: A right solution stays right in any order and at any speed.
expect: {molecules: 8, leftover: none, broken: []}
