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
      Here is a real solution. To pass its gate, an atom must take a permit (a
      dot). The H gate has two and the O gate has one, just like water.
  - when: H1 sem-wait
    note: >-
      H1 carries its permit with it, so one is left. In the code, sem_wait takes a
      permit and sem_post gives one back.
  - when: H1 wait
    note: >-
      Next is the barrier, which holds threads until three have come. H1 sleeps
      there (zz): it takes no steps until another thread wakes it.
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
      H2. Two H and one O go on to bond.
  - when: H3 wake
    note: A hydrogen has bonded and given its permit back. That wakes H3.
  - when: rest
    note: >-
      H3 is through the gate. It is a leftover, not stuck: it only lacks partners.
      The next chapters build this solution, piece by piece.
  - when: rest
    note: The third hydrogen waits because a molecule has room for only two.
expect: {molecules: 1, leftover: H, broken: []}
