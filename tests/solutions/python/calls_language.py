# Each assertion holds both here and in CPython: the language and the containers.
from collections import Counter, defaultdict, deque
from functools import partial
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
import itertools
import logging
import random
import time
import threading


def raises(kind, action):
    try:
        action()
    except kind:
        return True
    return False


class Base:
    made = 0

    def __init__(self, n=1, *, step=2):
        self.n, self.step = n, step
        Base.made += 1

    @property
    def double(self):
        return self.n * 2

    @staticmethod
    def half(n):
        return n // 2

    def __enter__(self):
        return self.n

    def __exit__(self, kind, value, traceback):
        self.n = -1
        return kind is KeyError


class Derived(Base):
    def __init__(self):
        super().__init__(5, step=3)


def numbers():
    assert (7 // -2, 7 % -2, -7 // 2, 7 / 2, 2 ** 5, -3, ~3) == (-4, -1, -4, 3.5, 32, 0 - 3, -4)
    assert (6 & 3, 6 | 3, 6 ^ 3, 1 << 4, -9 >> 1, True + True) == (2, 7, 5, 16, -5, 2)
    assert 1 < 2 <= 2 != 3 and not 1 < 3 < 2 and (0 or "a") == "a" and (1 and 0) == 0
    assert (abs(-2), int(2.9), float(2), divmod(7, 2), bool([])) == (2, 2, 2.0, (3, 1), False)
    assert raises(ZeroDivisionError, lambda: 1 % 0) and raises(TypeError, lambda: 1 + "a")
    assert "H" * 2 + str(1) == "HH1" and "HHO".count("H") == 2 and "-".join("ab") == "a-b"
    assert "O" in "HO" and "HO"[-1] == "O" and len("HO") == 2 and isinstance(True, int)
    print("%d" % 1, "{}".format(time.time()), f"{threading.current_thread().name}", end="")
    time.sleep(random.random() / 1e6)


def sequences():
    a = b = [3, 1]
    a += [2]
    a.append(4)
    a.insert(0, 9)
    a.extend(range(2))
    assert b == [9, 3, 1, 2, 4, 0, 1] and a.pop() == 1 and a.pop(0) == 9 and a[1:-1] == [1, 2, 4]
    a.remove(0)
    a.reverse()
    a[0], a[-1] = a[-1], a[0]
    del a[:1]
    assert a == [2, 1, 4] and a.index(1) == 1 and a.count(4) == 1 and 4 in a and a.copy() == a
    assert (min(a), max(a), max(1, 7), sum(a), any(a), all(a)) == (1, 4, 7, 7, True, True)
    assert sorted(a) == [1, 2, 4] and sorted("HOH") == list("HHO")
    assert sorted(a, key=lambda x: x % 2, reverse=True) == [1, 2, 4]
    assert [kind.value for kind in Kind] == [1, 2]
    assert list(reversed(a)) == [4, 1, 2] and list(zip(a, "xy")) == [(2, "x"), (1, "y")]
    assert [i * x for i, x in enumerate(a) if x > 1] == [0, 8] and [0] * 2 + [*a] == [0, 0, 2, 1, 4]
    assert next(iter(a)) == 2 and next(iter(()), 5) == 5 and tuple(range(5, 0, -2)) == (5, 3, 1)
    long = list(range(40))
    while len(long) > 3:
        long.pop(1)
    assert long == [0, 38, 39] and [1] != (1,)
    a.clear()
    assert raises(IndexError, a.pop) and raises(ValueError, lambda: a.remove(1))
    d = deque([1, 2], maxlen=3)
    d.append(3)
    d.append(4)
    d.appendleft(0)
    assert list(d) == [0, 2, 3] and (d.popleft(), d.pop(), d[0], d.maxlen) == (0, 3, 2, 3)
    assert raises(RuntimeError, lambda: [d.append(x) for x in d])


def mappings():
    d = {"H": 1, (1, 2): 2}
    d["H"] += 1
    assert d.setdefault("O", 3) == 3 and d.get("X") is None and d.pop((1, 2)) == 2
    assert list(d.items()) == [("H", 2), ("O", 3)] and list(d) == list(d.keys()) == ["H", "O"]
    assert sum(d.values()) == 5 and d.pop("X", 0) == 0 and d.popitem() == ("O", 3)
    assert raises(KeyError, lambda: d["X"]) and raises(TypeError, lambda: d.get([]))
    assert {k: v + 1 for k, v in dict(d).items()}["H"] == 3
    lists, counts, seen = defaultdict(list), Counter("HHO"), {1, 1}
    lists["H"].append(1)
    seen.add(2)
    seen.discard(1)
    assert lists["H"] == [1] and (counts["H"], counts["X"], len(counts)) == (2, 0, 2)
    assert 2 in seen and len(seen) == 1 and raises(KeyError, lambda: seen.remove(7))


def control():
    log = []

    def leave(*values):
        nonlocal log
        for value in values:
            try:
                if value == 1:
                    continue
                if value == 2:
                    raise ValueError("two")
                return value
            except (KeyError, ValueError):
                log = log + ["caught"]
            finally:
                log.append(value)
        else:
            return "else"

    assert leave(1, 2, 3) == 3 and log == [1, "caught", 2, 3] and leave(*[1]) == "else"
    assert [f() for f in [lambda: i for i in range(2)]] == [1, 1]
    assert [f() for f in [lambda i=i: i for i in range(2)]] == [0, 1] and partial(max, 1)(2) == 2
    thing = Derived()
    assert (thing.double, thing.step, thing.half(5), isinstance(thing, Base)) == (10, 3, 2, True)
    assert thing.made == Base.made > 0 and callable(thing.half)
    with thing as n:
        raise KeyError
    assert (n, thing.n) == (5, -1) and raises(AttributeError, lambda: thing.missing)
    assert raises(TypeError, lambda: Base(1, 2)) and raises(AttributeError, lambda: log.push(1))


class Kind(Enum):
    H = auto()
    OXY = auto()


@dataclass
class Seat:
    kind: Kind
    taken: int = 0
    marks: list = field(default_factory=list)

    def __post_init__(self):
        self.taken += 1


@contextmanager
def marked(marks, mark="in"):
    marks.append(mark)
    try:
        yield len(marks)
    finally:
        marks.append("out")


def helpers():
    seat, numbers = Seat(Kind.OXY), itertools.count(5, 2)
    assert seat.kind is Kind.OXY != Kind.H and (Kind.OXY.name, Kind.OXY.value) == ("OXY", 2)
    with marked(seat.marks) as count:
        assert count == 1 and seat.marks == ["in"]
    assert seat.marks == ["in", "out"] and Seat(Kind.H, taken=2).taken == 3 and not Seat(0).marks
    assert [next(numbers), next(numbers)] == [5, 7]
    logging.getLogger(__name__).debug("%s", seat)


class H2O:
    def __init__(self):
        self.h, self.o = threading.Semaphore(2), threading.Semaphore(0)
        self.leader = threading.Lock()
        numbers()
        sequences()
        mappings()
        control()
        helpers()

    def hydrogen(self, releaseHydrogen):
        self.h.acquire()
        releaseHydrogen()
        self.o.release()

    def oxygen(self, releaseOxygen):
        with self.leader:
            self.o.acquire()
            self.o.acquire()
            releaseOxygen()
            self.h.release(2)
