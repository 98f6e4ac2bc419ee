name: A gate for each element
chapter: One semaphore
description: Two H permits and one O permit, just like water. Is that a solution?
strategy: gates-only
delays: {arrival: 3s}
arrivals: HHH
pause: true
notes:
  - when: start
    note: >-
      One semaphore cannot tell H from O, so give each element its own, as a gate:
      two permits for H and one for O.
  - when: H1 sem-post
    note: H1 took a permit, bonded, and has now posted it back.
  - when: before H3
    ask: >-
      Two hydrogens have bonded, and the H gate has two permits in all. Will it stop
      the third?
    choices: ["Yes: two is the limit", "No: H3 will bond"]
    answer: 2
    note: A gate counts who is inside now, not who has been through.
  - when: H3 bond-begin
    note: >-
      H3 got through, since both permits were back already. The gate never had
      more than two H inside, and still let three through in a row.
  - when: rest
    note: Gates alone fail, because nothing makes an atom wait for its partners.
expect: {molecules: 0, leftover: none, broken: [composition]}
