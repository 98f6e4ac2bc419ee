# Correct: the gates are in a dictionary.
import time
from threading import Barrier, Semaphore


class H2O:
    def __init__(self):
        self.gates = {"H": Semaphore(2), "O": Semaphore(1)}
        self.barrier = Barrier(3)

    def hydrogen(self, releaseHydrogen):
        self.bond("H", releaseHydrogen)

    def oxygen(self, releaseOxygen):
        self.bond("O", releaseOxygen)

    def bond(self, element, release):
        with self.gates[element]:
            print(f"{element} waits at {time.time():.2f}")
            self.barrier.wait()
            time.sleep(0)
            release()
