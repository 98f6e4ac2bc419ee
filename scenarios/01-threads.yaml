name: What a thread is
chapter: Threads, and the problem
description: Three threads run the same few lines of code, and make water.
strategy: no-sync
delays: {arrival: 3s}
arrivals: HHO
pause: true
notes:
  - when: start
    note: >-
      A thread is one run through some code. A program can have many at once. Here
      each thread plays an atom: a hydrogen (H) or an oxygen (O).
  - when: start
    note: >-
      A molecule of water has places for two H and one O: the dashed boxes. To
      bond is to take a place, and three atoms that bond in a row are a triple.
  - when: start
    note: >-
      The Validator, on the right, ticks each rule that the atoms keep. A · is not
      judged yet. Stuck means left waiting though your partners have come.
  - when: start
    note: >-
      Every thread runs the function on the left, join, in which "me" is its own
      atom. Only one line matters: release(me) lets the atom go, to bond.
  - when: H1 arrive
    note: >-
      This is H1, the first hydrogen; "next" lists those to come. Its name is
      beside the line that it will run next, and ▶ says that it moved last.
  - when: H1 bond-begin
    note: >-
      A step is one thread doing one thing, and a ▸ line tells it. H1 has begun to
      bond, and needs a second step to finish. H·· is a triple with two gaps.
  - when: H1 leave
    note: >-
      H1 ran out of code, so its thread has ended. A solid box is a thread that
      can move. The thin box only records the place that H1 took.
  - when: before H2
    ask: A second hydrogen is next. Which line will it run?
    choices: [The line after H1's, The same line as H1, "None: it is used up"]
    answer: 2
    note: Code is not used up by being run. Each new thread starts from the top.
  - when: H2 arrive
    note: >-
      The very same line. Threads share the code, and each keeps its own place in
      it.
  - when: O1 bond-begin
    note: >-
      H, H, O: the first triple is water. The picture draws lines between its
      atoms, and the Validator ticks it.
  - when: rest
    note: >-
      "At rest" means that no thread can move and no more are coming. Press ? at
      any time for every key, mark and word; 1× at the top is the speed of play.
  - when: rest
    note: >-
      A thread is one run through shared code, and here each thread is an atom.
expect: {molecules: 1, leftover: none, broken: []}
