# Correct: each atom polls the count under a lock.
import time
from threading import Lock


class H2O:
    def __init__(self):
        self.lock = Lock()
        self.left = [2, 1]

    def hydrogen(self, releaseHydrogen):
        self.bond(0, releaseHydrogen)

    def oxygen(self, releaseOxygen):
        self.bond(1, releaseOxygen)

    def bond(self, element, release):
        while True:
            with self.lock:
                if self.left[element]:
                    release()
                    self.left[element] -= 1
                    if not any(self.left):
                        self.left = [2, 1]
                    return
            time.sleep(0.001)
