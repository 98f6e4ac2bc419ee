# Breaks composition: both hydrogens may see no permit left, and let two oxygens in.
from threading import Semaphore


class H2O:
    def __init__(self):
        self.h, self.o = Semaphore(2), Semaphore(0)

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        releaseHydrogen()
        if self.h._value == 0:
            self.o.release()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        releaseOxygen()
        self.h.release(2)
