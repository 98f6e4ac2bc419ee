"""list, tuple, deque and range. As in CPython, each method of a container is one atomic step."""

from collections.abc import Iterator
from typing import Any

import native
from core import position, unsupported
from native import Vector


def extended(items: Vector, more: Vector) -> Vector:
    index, count = 0, native.length(more)
    while index < count:
        native.insert(items, native.length(items), native.at(more, index))
        index += 1
    return items


def empty(items: Vector) -> None:
    while native.length(items):
        native.remove(items, native.length(items) - 1)


def items_of(source: Any) -> Vector:
    """A new vector."""
    if native.has(source, "$snapshot"):
        copy: Vector = source._snapshot()
        return copy
    items = native.vector()
    for item in source:
        native.insert(items, native.length(items), item)
    return items


def unpack(source: Any, count: int) -> Vector:
    items = items_of(source)
    if native.length(items) != count:
        amount = "too many" if native.length(items) > count else "not enough"
        raise ValueError(amount + " values to unpack")
    return items


def are_equal(left: Any, right: Any) -> bool:
    """For a search that is one step, so it must take none of its own."""
    if native.has(left, "$changes") and native.has(right, "$changes") and left is not right:
        native.refuse("compares containers that are inside containers")
    return True if left is right or left == right else False


def find(items: Vector, item: Any) -> int:
    index = 0
    while index < native.length(items):
        if are_equal(native.at(items, index), item):
            return index
        index += 1
    return -1


def same_items(left: Vector, right: Vector) -> bool:
    index = native.length(left)
    if index != native.length(right):
        return False
    while index and are_equal(native.at(left, index - 1), native.at(right, index - 1)):
        index -= 1
    return index == 0


def clamp(index: Any, length: int, otherwise: int) -> int:
    if index is None:
        return otherwise
    index = index + length if index < 0 else index
    return 0 if index < 0 else length if index > length else native.to_int(index)


class Slice:
    def __init__(self, start: Any, stop: Any, step: Any) -> None:
        if step is not None:
            native.refuse("uses a slice with a step")
        self._start = start
        self._stop = stop

    def _cut(self, items: Vector) -> Vector:
        """Remove that part, and return it."""
        length = native.length(items)
        start = clamp(self._start, length, 0)
        part, count = native.vector(), clamp(self._stop, length, length) - start
        while native.length(part) < count:
            native.insert(part, native.length(part), native.remove(items, start))
        return part


class Sequence:
    def __init__(self, iterable: Any = None) -> None:
        self._items = native.vector() if iterable is None else items_of(iterable)

    def _look(self) -> Vector:
        native.read(self._items)
        return self._items

    def _like(self, items: Vector) -> Any:
        return make_list(items)

    def _snapshot(self) -> Vector:
        return extended(native.vector(), self._look())

    def _is_like(self, other: Any) -> bool:
        return native.instance_of(other, Sequence) and other._family() == self._family()

    def _family(self) -> str:
        return "list"

    def _equals(self, other: Any) -> bool:
        return self._is_like(other) and same_items(self._snapshot(), other._look())

    def _operate(self, name: str, other: Any) -> Any:
        if name == "add" and self._is_like(other):
            return self._like(extended(self._snapshot(), other._look()))
        if name == "mul" and native.kind(other) == "int":
            items, once = native.vector(), self._look()
            while other > 0:
                extended(items, once)
                other -= 1
            return self._like(items)
        if self._is_like(other) and name != "sub":
            native.refuse("compares the order of two sequences")
        unsupported(name, self, other)

    def __len__(self) -> int:
        return native.length(self._look())

    def __contains__(self, item: Any) -> bool:
        return find(self._look(), item) >= 0

    def __getitem__(self, index: Any) -> Any:
        if native.instance_of(index, Slice):
            return self._like(index._cut(self._snapshot()))
        items = self._look()
        return native.at(items, position(index, native.length(items), self))

    def __iter__(self) -> Iterator[Any]:
        index = 0
        while index < native.length(self._look()):
            yield native.at(self._items, index)
            index += 1

    def count(self, item: Any) -> int:
        items, count = self._snapshot(), 0
        while native.length(items):
            count += are_equal(native.remove(items, 0), item)
        return count

    def index(self, item: Any, start: Any = None, stop: Any = None) -> int:
        if start is not None or stop is not None:
            native.refuse("uses index() with bounds")
        index = find(self._look(), item)
        if index < 0:
            raise ValueError("it is not in the " + self._family())
        return index


class tuple_(Sequence):
    def _look(self) -> Vector:
        return self._items

    def _like(self, items: Vector) -> Any:
        return make_tuple(items)

    def _family(self) -> str:
        return "tuple"


class MutableSequence(Sequence):
    def _changes(self) -> Vector:
        native.write(self._items)
        return self._items

    def _grows(self, index: int, item: Any) -> None:
        native.insert(self._items, index, item)

    def _take(self, index: Any) -> Any:
        length = native.length(self._changes())
        if not length:
            raise IndexError("pop from an empty " + self._family())
        return native.remove(self._items, position(index, length, self))

    def __setitem__(self, index: Any, item: Any) -> None:
        if native.instance_of(index, Slice):
            native.refuse("assigns to a slice")
        items = self._changes()
        native.put(items, position(index, native.length(items), self), item)

    def __delitem__(self, index: Any) -> None:
        items = self._changes()
        if native.instance_of(index, Slice):
            index._cut(items)
        else:
            native.remove(items, position(index, native.length(items), self))

    def append(self, item: Any) -> None:
        self._grows(native.length(self._changes()), item)

    def extend(self, iterable: Any) -> None:
        if not native.has(iterable, "$snapshot"):
            for item in iterable:
                self._grows(native.length(self._changes()), item)
            return
        more = items_of(iterable)
        self._changes()
        while native.length(more):
            self._grows(native.length(self._items), native.remove(more, 0))

    def remove(self, item: Any) -> None:
        index = find(self._changes(), item)
        if index < 0:
            raise ValueError("it is not in the " + self._family())
        native.remove(self._items, index)

    def clear(self) -> None:
        empty(self._changes())

    def copy(self) -> Any:
        return self._like(self._snapshot())

    def reverse(self) -> None:
        index = native.length(self._changes())
        while index:
            index -= 1
            item = native.remove(self._items, index)
            native.insert(self._items, native.length(self._items), item)


class list_(MutableSequence):
    def insert(self, index: int, item: Any) -> None:
        self._grows(clamp(index, native.length(self._changes()), 0), item)

    def pop(self, index: Any = -1) -> Any:
        return self._take(index)


class deque(MutableSequence):
    def __init__(self, iterable: Any = None, maxlen: Any = None) -> None:
        if maxlen is not None and maxlen < 0:
            raise ValueError("maxlen must be non-negative")
        self._items = native.vector()
        self._most = maxlen
        if iterable is not None:
            self.extend(iterable)

    def _like(self, items: Vector) -> Any:
        return deque(make_tuple(items), self._most)

    def _family(self) -> str:
        return "deque"

    def _grows(self, index: int, item: Any) -> None:
        native.insert(self._items, index, item)
        if self._most is not None and native.length(self._items) > self._most:
            native.remove(self._items, 0 if index else self._most)

    def __getitem__(self, index: Any) -> Any:
        items = self._look()
        return native.at(items, position(index, native.length(items), self))

    def __iter__(self) -> Iterator[Any]:
        return self._unchanged(self._snapshot())

    def _unchanged(self, items: Vector) -> Iterator[Any]:
        index = 0
        while same_items(items, self._look()):
            if index == native.length(items):
                return
            yield native.at(items, index)
            index += 1
        raise RuntimeError("deque mutated during iteration")

    @property
    def maxlen(self) -> Any:
        return self._most

    def appendleft(self, item: Any) -> None:
        self._changes()
        self._grows(0, item)

    def pop(self) -> Any:
        return self._take(-1)

    def popleft(self) -> Any:
        return self._take(0)


def make_list(items: Vector) -> list_:
    made = native.new(list_)
    made._items = items
    return made


def make_tuple(items: Vector) -> tuple_:
    made = native.new(tuple_)
    made._items = items
    return made


class range_:
    def __init__(self, start: Any, stop: Any = None, step: Any = 1) -> None:
        self._start = 0 if stop is None else start
        self._stop = start if stop is None else stop
        self._step = step
        if native.kind(self._start + self._stop + step) == "float":
            raise TypeError("'float' object cannot be interpreted as an integer")
        if step == 0:
            raise ValueError("range() arg 3 must not be zero")

    def _partly_modelled(self) -> None:
        pass

    def _equals(self, other: Any) -> bool:
        return native.instance_of(other, range_) and same_items(items_of(self), items_of(other))

    def __len__(self) -> int:
        return native.length(items_of(self))

    def __iter__(self) -> Iterator[int]:
        number, stop, step = self._start, self._stop, self._step
        while number < stop if step > 0 else number > stop:
            yield number
            number += step
