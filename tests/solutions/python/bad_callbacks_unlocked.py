# Breaks crash: two threads both find a molecule waiting, and one pops an empty deque.
from collections import deque


class H2O:
    def __init__(self):
        self.h, self.o = deque(), deque()

    def hydrogen(self, releaseHydrogen):
        self.h.append(releaseHydrogen)
        self.bond()

    def oxygen(self, releaseOxygen):
        self.o.append(releaseOxygen)
        self.bond()

    def bond(self):
        if len(self.h) >= 2 and self.o:
            self.h.popleft()()
            self.h.popleft()()
            self.o.popleft()()
