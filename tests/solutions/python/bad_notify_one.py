# Breaks progress: one notify may wake the wrong element.
from threading import Condition


class H2O:
    def __init__(self):
        self.turn = Condition()
        self.h = self.o = 0

    def hydrogen(self, releaseHydrogen):
        with self.turn:
            while self.h == 2:
                self.turn.wait()
            releaseHydrogen()
            self.h += 1
            self.count()

    def oxygen(self, releaseOxygen):
        with self.turn:
            while self.o == 1:
                self.turn.wait()
            releaseOxygen()
            self.o += 1
            self.count()

    def count(self):
        if (self.h, self.o) == (2, 1):
            self.h = self.o = 0
            self.turn.notify()
