# Correct: a thread that the constructor starts takes the callbacks from queues.
from queue import Queue
from threading import Thread


class H2O:
    def __init__(self):
        self.h, self.o = Queue(), Queue()
        Thread(target=self.work, daemon=True).start()

    def hydrogen(self, releaseHydrogen):
        self.h.put(releaseHydrogen)

    def oxygen(self, releaseOxygen):
        self.o.put(releaseOxygen)

    def work(self):
        while True:
            for release in [self.h.get(), self.h.get(), self.o.get()]:
                release()
