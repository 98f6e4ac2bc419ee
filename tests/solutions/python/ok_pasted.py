# Correct: as pasted from a judge, with no imports, class variables and a driver that is not run.
class H2O(object):
    h = threading.Semaphore(2)
    o = Semaphore(1)
    barrier = threading.Barrier(3)

    def hydrogen(self, releaseHydrogen: Callable[[], None]) -> None:
        with self.h:
            self.barrier.wait()
            releaseHydrogen()

    def oxygen(self, releaseOxygen: 'Callable[[], None]') -> None:
        with H2O.o:
            self.barrier.wait()
            releaseOxygen()


def main():
    water = H2O()
    for atom in input():
        Thread(target=water.hydrogen if atom == "H" else water.oxygen, args=(print,)).start()


if __name__ == "__main__":
    main()
