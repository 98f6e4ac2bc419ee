name: Room for more
chapter: Challenges
description: >-
  A monitor: an atom sleeps while its element has had its share of the molecule.
strategy: never-notifies
arrivals: HHOHHO
goal: progress
hints:
  - If nobody ever has to sleep, all goes well. Make somebody sleep.
  - >-
    When a molecule is whole the counts go back to zero. How does a sleeper find
    out?
  - >-
    Let an atom sleep on the condition while its element is full. Then run all
    the rest.
