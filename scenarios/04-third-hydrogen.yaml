name: The third hydrogen waits
chapter: Threads, and the problem
description: Three hydrogens come before the oxygen, and water has room for two.
strategy: own-permit
delays: {arrival: 3s}
arrivals: HHHO
pause: true
notes:
  - when: start
    note: >-
      This is a preview of a real solution, which later chapters build piece by
      piece. An atom goes from left to right: a gate, a barrier, then the bond.
  - when: start
    note: >-
      The code is now the four lines inside join, and w holds the gates and the
      barrier. Read only each line's first word. "sem" is C's name for a gate.
  - when: start
    note: >-
      To pass its gate, an atom must take a permit (●). The H gate starts with two
      and the O gate with one, just like water.
  - when: H1 sem-wait
    note: >-
      Line one, sem_wait, took a permit from the gate. H1 carries it along, and
      leaves a gap (○). With no permit to take, it would have had to wait.
  - when: H1 wait
    note: >-
      Line two, barrier_wait, holds threads at the barrier until three have
      gathered. Its dashed boxes are places to wait: H1 has not bonded yet.
  - when: H1 wait
    note: >-
      H1 sleeps there (zz): it takes no steps until another thread wakes it. The
      three dots on the right are the places in the molecule, still empty.
  - when: before H3
    ask: >-
      H1 and H2 are at the barrier, with a permit each. A third hydrogen is about to
      arrive. Where will it wait?
    choices: [At the gate, At the barrier, Nowhere]
    answer: 1
    note: The gate has two permits, and H1 and H2 hold both.
  - when: H3 wait
    note: >-
      At the gate: no permit is left. Had it got through, the barrier would have
      let H, H, H go, and that is not water.
  - when: O1 barrier-wait
    note: >-
      O1 had a permit of its own, and is the third at the barrier. It wakes H1 and
      H2. Two H and one O go on to line three, and bond.
  - when: H3 wake
    note: >-
      H2 has bonded. Line four, sem_post, gave its permit back and woke H3. Rule
      two is safe: no triple can gather until all three permits have come back.
  - when: rest
    note: >-
      H3 is through the gate, and sleeps at the barrier. It is left over, not
      stuck: a leftover only lacks partners.
  - when: rest
    note: The third hydrogen waits because a molecule has room for only two.
expect: {molecules: 1, leftover: H, broken: []}
