name: A lock and two gates
chapter: Challenges
description: >-
  Gates count the atoms, and a lock guards the count. Run in order of arrival,
  it makes two good molecules.
strategy: held-lock
arrivals: HHOHHO
goal: progress
hints:
  - Where can a thread go to sleep, and what does it hold at that moment?
  - >-
    Only a whole molecule reissues the permits, and each of its atoms needs the
    lock.
  - >-
    Let an atom take the lock when its gate is empty. Then put all the others to
    sleep.
