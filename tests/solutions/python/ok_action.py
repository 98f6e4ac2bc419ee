# Correct: the barrier's action gives the permits back.
from threading import Barrier, Semaphore


class H2O:
    def __init__(self):
        self.h = Semaphore(2)
        self.o = Semaphore(1)
        self.barrier = Barrier(3, action=self.refill)

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        releaseHydrogen()
        self.barrier.wait()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        releaseOxygen()
        self.barrier.wait()

    def refill(self):
        self.h.release(2)
        self.o.release()
