# Correct: each hydrogen leaves an event of its own, for an oxygen to set.
from queue import Queue
from threading import Event, Lock, Semaphore


class H2O:
    def __init__(self):
        self.waiting = Queue()
        self.done = Semaphore(0)
        self.leader = Lock()

    def hydrogen(self, releaseHydrogen):
        called = Event()
        self.waiting.put(called)
        called.wait()
        releaseHydrogen()
        self.done.release()

    def oxygen(self, releaseOxygen):
        with self.leader:
            for _ in range(2):
                self.waiting.get().set()
                self.done.acquire()
            releaseOxygen()
