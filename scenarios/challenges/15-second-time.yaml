name: It worked twice
chapter: Challenges
description: >-
  Gates, and a hand-made place to wait for the whole molecule. Its author tried
  it with six atoms. Here are nine.
strategy: one-shot-hangs
arrivals: HHOHHOHHO
goal: progress
hints:
  - Watch the count as the second molecule goes by.
  - How many times can reissue ever run?
  - >-
    Any order will do. Make two molecules, and put the last three atoms to sleep
    at their gates.
