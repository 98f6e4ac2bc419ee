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
      bond is to take a place, and three bonds in a row are a triple.
  - when: start
    note: >-
      The Validator checks each triple, and that no atom is stuck: left waiting
      though its partners have come. Now watch one thread, a step at a time.
  - when: H1 arrive
    note: >-
      This is H1, the first hydrogen thread. Its name stands beside the line of
      code that it will run next: release(me), the call that bonds.
  - when: H1 bond-begin
    note: >-
      H1 is bonding, which takes a while. The Validator's ! is a remark, not a
      failure: H1 went ahead before its partners had come.
  - when: before H2
    ask: H1 ran out of code and left. A second hydrogen is next. Which line will it run?
    choices: [The line after H1's, The same line as H1, "None: it is used up"]
    answer: 2
    note: Code is not used up by being run. Each new thread starts from the top.
  - when: H2 arrive
    note: >-
      The very same line. Threads share the code, and each keeps its own place in
      it.
  - when: O1 bond-begin
    note: >-
      H, H, O: the first triple is water, and the Validator ticks it.
  - when: rest
    note: A thread is one run through shared code, and here each thread is an atom.
expect: {molecules: 1, leftover: none, broken: []}
