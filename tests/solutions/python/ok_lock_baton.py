# Correct: locks as batons, each released by another thread.
from threading import Lock


class H2O:
    def __init__(self):
        self.h, self.o = Lock(), Lock()
        self.o.acquire()
        self.count = 0

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        releaseHydrogen()
        self.count += 1
        (self.o if self.count % 2 == 0 else self.h).release()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        releaseOxygen()
        self.h.release()
