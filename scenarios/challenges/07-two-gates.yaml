name: Two gates
chapter: Challenges
description: >-
  The H gate has two permits and the O gate has one, just as in water.
strategy: gates-only
arrivals: HHOHHO
goal: composition
hints:
  - When does a permit come back to its gate?
  - >-
    A gate limits how many are past it at once. It does not remember who has
    gone.
  - >-
    Run H1 to its end, so that its permit is back. Then let two more hydrogens
    bond.
