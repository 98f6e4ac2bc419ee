# Correct: bounded gates, given back in finally.
from threading import Barrier, BoundedSemaphore


class H2O:
    def __init__(self):
        self.h = BoundedSemaphore(2)
        self.o = BoundedSemaphore(1)
        self.barrier = Barrier(3)

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        try:
            self.barrier.wait()
            releaseHydrogen()
        finally:
            self.h.release()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        try:
            self.barrier.wait()
            releaseOxygen()
        finally:
            self.o.release()
