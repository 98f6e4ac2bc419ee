name: After the first
chapter: Challenges
description: >-
  An atom keeps its permit until a whole molecule has bonded. The first triple
  is always right.
strategy: one-shot-mixes
arrivals: HHOHHOO
goal: composition
hints:
  - Make one good molecule first. What is different afterwards?
  - >-
    The count never goes down. Does an atom of the second molecule wait for
    anybody?
  - >-
    After one molecule, run O2 to its end, so that its permit is back. Then let
    O3 bond.
