"""stress.py ROUNDS FILE...: run each on real threads. Prints what went wrong, and exits 1 if so."""
import os
import random
import sys
import threading
import time


def one_round(solution, seed):
    atoms = list("HHO" * 4)
    random.Random(seed).shuffle(atoms)
    edges, finished = [], threading.Semaphore(0)

    def release(element):
        edges.append(element)
        time.sleep(0)
        edges.append("end")
        finished.release()

    for atom in atoms:
        method = solution.hydrogen if atom == "H" else solution.oxygen
        threading.Thread(target=method, args=(lambda a=atom: release(a),), daemon=True).start()
    if not all(finished.acquire(timeout=30) for _ in atoms):
        return "progress"
    triples = [sorted(edges[at:at + 6]) for at in range(0, len(edges), 6)]
    return None if all(t == ["H", "H", "O"] + ["end"] * 3 for t in triples) else "a bad molecule"


def main():
    failures = []
    sys.setswitchinterval(1e-6)
    threading.excepthook = lambda hook: failures.append(repr(hook.exc_value))
    for path in sys.argv[2:]:
        names = {"threading": threading, "Semaphore": threading.Semaphore, "__name__": "solution"}
        exec("from typing import *", names)
        with open(path) as file:
            exec(compile(file.read(), path, "exec"), names)
        for seed in range(int(sys.argv[1])):
            failure = one_round(names["H2O"](), seed)
            if failure or failures:
                print(path, failure or failures[0], flush=True)
                os._exit(1)
    print("nothing went wrong")


main()
