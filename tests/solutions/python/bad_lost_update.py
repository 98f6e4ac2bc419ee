# Breaks progress: two hydrogens add to the count at once, and one addition is lost.
from threading import Lock, Semaphore


class H2O:
    def __init__(self):
        self.h, self.o = Semaphore(2), Semaphore(0)
        self.count = 0
        self.last = Lock()

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        releaseHydrogen()
        self.count += 1
        with self.last:
            if self.count == 2:
                self.count = 0
                self.o.release()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        releaseOxygen()
        self.h.release(2)
