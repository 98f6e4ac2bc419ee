name: A barrier to finish
chapter: Challenges
description: >-
  Each atom takes a permit, bonds, and waits at a barrier. There is only one
  molecule to make.
strategy: barrier-of-two
arrivals: HHO
goal: progress
hints:
  - How many threads does this barrier wait for? Scroll the source to init.
  - Three threads come to the barrier. How many does it let go at a time?
  - Run all three atoms as far as they go. The last has nobody to meet.
