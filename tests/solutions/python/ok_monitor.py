# Correct: a monitor, with wait_for.
from threading import Condition


class H2O:
    def __init__(self):
        self.turn = Condition()
        self.h = self.o = 0

    def hydrogen(self, releaseHydrogen):
        with self.turn:
            self.turn.wait_for(lambda: self.h < 2)
            releaseHydrogen()
            self.h += 1
            self.count()

    def oxygen(self, releaseOxygen):
        with self.turn:
            self.turn.wait_for(lambda: self.o < 1)
            releaseOxygen()
            self.o += 1
            self.count()

    def count(self):
        if (self.h, self.o) == (2, 1):
            self.h = self.o = 0
            self.turn.notify_all()
