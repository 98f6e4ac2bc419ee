# Correct: whoever completes a molecule runs its three callbacks.
from collections import deque
from threading import RLock


class H2O:
    def __init__(self):
        self.lock = RLock()
        self.h, self.o = deque(), deque()

    def hydrogen(self, releaseHydrogen):
        with self.lock:
            self.h.append(releaseHydrogen)
            self.bond()

    def oxygen(self, releaseOxygen):
        with self.lock:
            self.o.append(releaseOxygen)
            self.bond()

    def bond(self):
        with self.lock:
            if len(self.h) >= 2 and self.o:
                self.h.popleft()()
                self.h.popleft()()
                self.o.popleft()()
