# Building H2O: a starting point, in the shape of LeetCode 1117.
#
# Each atom is a thread that calls hydrogen() or oxygen() once. The threads arrive in any order
# and run at any speed. Hold them back so that every three releases in a row are two hydrogens and
# one oxygen, and so that all three have ended before the next molecule's first begins.
#
#     h2oviz verify mine.py                          try every interleaving
#     h2oviz verify mine.py --save failure.yaml      keep the shortest one that fails
#     h2oviz failure.yaml --strategy mine.py         step through it
#     h2oviz --strategy mine.py --arrivals OOHHHH    watch any other run
#
# As it stands nothing waits, so it fails. Verify it now to see how.
from typing import Callable


class H2O:
    def __init__(self) -> None:
        # Runs once, before any atom arrives. Make what the threads share here, as in
        # self.name = threading.Semaphore(permits). The screen shows it under your name.
        # `self.count += 1` is a read and then a write, so two threads need a lock for it.
        pass

    def hydrogen(self, releaseHydrogen: Callable[[], None]) -> None:
        # Wait here. What stops a third hydrogen from joining this molecule?
        releaseHydrogen()
        # Who may go on, now that this release has ended?

    def oxygen(self, releaseOxygen: Callable[[], None]) -> None:
        # Wait here. What stops the next oxygen while this molecule's hydrogens are still bonding?
        releaseOxygen()
        # Who lets the next molecule in?
