# Correct: every atom waits on an event of its own, and the last of a molecule calls the next.
from collections import deque
from threading import Event, Lock


class H2O:
    def __init__(self):
        self.lock = Lock()
        self.hs, self.os = deque(), deque()
        self.bonding = 0

    def call_next(self):
        if not self.bonding and len(self.hs) >= 2 and self.os:
            self.bonding = 3
            for called in (self.hs.popleft(), self.hs.popleft(), self.os.popleft()):
                called.set()

    def bond(self, queue, release):
        called = Event()
        with self.lock:
            queue.append(called)
            self.call_next()
        called.wait()
        release()
        with self.lock:
            self.bonding -= 1
            self.call_next()

    def hydrogen(self, releaseHydrogen):
        self.bond(self.hs, releaseHydrogen)

    def oxygen(self, releaseOxygen):
        self.bond(self.os, releaseOxygen)
