name: The best-known solution
chapter: Pitfalls with permits and barriers
description: Gate, bond, barrier. Its triples are always right. Is that everything?
strategy: bond-first
delays: {arrival: 3s}
arrivals: HHO
pause: true
notes:
  - when: start
    note: >-
      This is the solution that you will meet most often. It has two gates and one
      barrier, whose action reissues the permits.
  - when: H1 sem-wait
    ask: >-
      H1 has a permit, and no other atom has come. Will it wait for partners before
      it bonds?
    choices: ["Yes, at the barrier", "No: it bonds alone"]
    answer: 2
    note: In this code the release comes before the barrier.
  - when: H1 bond-begin
    note: >-
      H1 bonds alone: the Validator remarks on it with a !. The rule that nobody
      bonds before its partners have come is called quorum.
  - when: H2 wait
    note: >-
      Two hydrogens have bonded, and only now wait. If no oxygen ever came, half a
      molecule would already be out.
  - when: rest
    note: >-
      The three rules hold, and many teachers ask no more. So quorum is only a
      warning here, unless you require it.
  - when: rest
    note: A test of the triples cannot see whether an atom waited for its partners.
expect: {molecules: 1, leftover: none, broken: []}
