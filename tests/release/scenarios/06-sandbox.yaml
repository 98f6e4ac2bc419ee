name: Sandbox
chapter: First steps
description: An empty reactor. Send in atoms yourself, in any order, and try to break it.
arrivals: []
notes:
  - when: rest
    note: >-
      Press h to send a hydrogen and o to send an oxygen. Press s to try the same arrivals under
      another strategy.
expect: {molecules: 0, leftover: none, broken: []}
