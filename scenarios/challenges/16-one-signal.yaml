name: One signal
chapter: Challenges
description: >-
  A monitor with a while loop, and a wake-up whenever a molecule is whole. You
  choose who is woken.
strategy: lost-wakeup
arrivals: HHOHHO
goal: progress
hints:
  - With one sleeper, all goes well.
  - A whole molecule makes room for three atoms. How many hear of it?
  - Get two atoms asleep on the condition before the first molecule is whole.
