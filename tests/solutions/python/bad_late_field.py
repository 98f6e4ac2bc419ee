# Breaks crash: the worker may look for a queue before the constructor has made it.
from queue import Queue
from threading import Thread


class H2O:
    def __init__(self):
        Thread(target=self.work, daemon=True).start()
        self.h, self.o = Queue(), Queue()

    def hydrogen(self, releaseHydrogen):
        self.h.put(releaseHydrogen)

    def oxygen(self, releaseOxygen):
        self.o.put(releaseOxygen)

    def work(self):
        while True:
            for release in [self.h.get(), self.h.get(), self.o.get()]:
                release()
