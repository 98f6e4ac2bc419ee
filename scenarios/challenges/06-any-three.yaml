name: Three at a time
chapter: Challenges
description: >-
  A barrier holds the atoms until three are there. Six are coming: just right
  for two molecules.
strategy: no-gates
arrivals: HOHOHH
goal: composition
hints:
  - What does the barrier know about the three threads that it lets go?
  - >-
    Look at the order of arrival. You need not send the first three to the
    barrier.
  - >-
    Send both oxygens and one hydrogen to the barrier, and then let the oxygens
    bond.
