# Breaks progress: a lost update to a global.
from threading import Lock, Semaphore

count = 0


class H2O:
    def __init__(self):
        self.h, self.o = Semaphore(2), Semaphore(0)
        self.last = Lock()

    def hydrogen(self, releaseHydrogen):
        global count
        self.h.acquire()
        releaseHydrogen()
        count += 1
        with self.last:
            if count == 2:
                count = 0
                self.o.release()

    def oxygen(self, releaseOxygen):
        self.o.acquire()
        releaseOxygen()
        self.h.release(2)
