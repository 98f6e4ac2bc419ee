# Exercise 1: gates
#
# An atom takes a permit at its gate, and waits at the barrier for two others.
# The number in Semaphore() is how many permits a gate starts with. Change
# one line.
#
# Wanted: every three releases in a row are two hydrogens and one oxygen, one
# molecule ends before the next begins, and nobody is stuck who could bond.
# Each atom is a thread. They arrive in any order and run at any speed.
from threading import Barrier, Semaphore
from typing import Callable


class H2O:
    def __init__(self) -> None:
        self.h_gate = Semaphore(3)
        self.o_gate = Semaphore(1)
        self.barrier = Barrier(3)

    def hydrogen(self, releaseHydrogen: Callable[[], None]) -> None:
        self.h_gate.acquire()
        self.barrier.wait()
        releaseHydrogen()
        self.h_gate.release()

    def oxygen(self, releaseOxygen: Callable[[], None]) -> None:
        self.o_gate.acquire()
        self.barrier.wait()
        releaseOxygen()
        self.o_gate.release()
