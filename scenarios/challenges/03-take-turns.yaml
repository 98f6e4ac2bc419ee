name: Taking turns
chapter: Challenges
description: >-
  A semaphore with one permit lets one atom bond at a time. You choose who gets
  each turn.
strategy: one-permit
arrivals: HHOO
goal: composition
hints:
  - >-
    Taking turns stops two atoms from bonding at once. Does it say who goes
    next?
  - >-
    An atom that has arrived does not have to move. Could a triple have two
    oxygens?
  - Leave H1 and H2 where they arrive. Take O1 all the way through, and then O2.
