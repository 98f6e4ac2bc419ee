name: Four lines
chapter: Challenges
description: >-
  Take a permit, bond, post, and wait for the others. Every part of a right
  answer is here.
strategy: early-permit
arrivals: HHOHHO
goal: composition
hints:
  - Every part is here, but is each in the right place?
  - What can another atom do while the first one is on its way to the barrier?
  - >-
    Let H1 bond and post. Its permit lets a third hydrogen bond before any
    oxygen.
