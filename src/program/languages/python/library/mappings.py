"""dict, its kin and set. They are short, so a search is a scan."""

from collections.abc import Iterator
from typing import Any

import native
from native import Vector
from sequences import deque, empty, extended, find, items_of, make_tuple, unpack


def find_key(keys: Vector, key: Any) -> int:
    if native.has(key, "$changes"):
        raise TypeError("unhashable type: '" + native.type_name(key) + "'")
    return find(keys, key)


class Keyed:
    """A step on `_values` stands for the keys too."""

    def __init__(self) -> None:
        self._values = native.vector()
        self._keys = native.vector()

    def _look(self) -> Vector:
        native.read(self._values)
        return self._keys

    def _changes(self) -> Vector:
        native.write(self._values)
        return self._keys

    def _store(self, key: Any, value: Any) -> None:
        index = find_key(self._keys, key)
        if index >= 0:
            native.put(self._values, index, value)
        else:
            native.insert(self._values, native.length(self._values), value)
            native.insert(self._keys, native.length(self._keys), key)

    def _take(self, index: int) -> Any:
        native.remove(self._keys, index)
        return native.remove(self._values, index)

    def _equals(self, other: Any) -> bool:
        if native.instance_of(other, Keyed):
            native.refuse("compares two sets or dictionaries")
        return False

    def _operate(self, name: str, other: Any) -> Any:
        native.refuse("uses an operator on a set or a dictionary")

    def __len__(self) -> int:
        return native.length(self._look())

    def __contains__(self, key: Any) -> bool:
        return find_key(self._look(), key) >= 0

    def clear(self) -> None:
        empty(self._changes())
        empty(self._values)


class View:
    """Of a dictionary's keys, values or items."""

    def __init__(self, owner: Keyed, part: str) -> None:
        self._owner = owner
        self._part = part

    def _at(self, index: int) -> Any:
        key, value = native.at(self._owner._keys, index), native.at(self._owner._values, index)
        if self._part == "items":
            return make_tuple(native.vector(key, value))
        return key if self._part == "keys" else value

    def _snapshot(self) -> Vector:
        items, length = native.vector(), native.length(self._owner._look())
        while native.length(items) < length:
            native.insert(items, native.length(items), self._at(native.length(items)))
        return items

    def _equals(self, other: Any) -> bool:
        native.refuse("compares a view of a dictionary")

    def _operate(self, name: str, other: Any) -> Any:
        native.refuse("uses an operator on a view of a dictionary")

    def __len__(self) -> int:
        return self._owner.__len__()

    def __iter__(self) -> Iterator[Any]:
        return self._unchanged(native.length(self._owner._look()))

    def _unchanged(self, length: int) -> Iterator[Any]:
        index = 0
        while native.length(self._owner._look()) == length:
            if index == length:
                return
            yield self._at(index)
            index += 1
        raise RuntimeError("dictionary changed size during iteration")


class dict_(Keyed):
    def __init__(self, iterable: Any = None) -> None:
        super().__init__()
        if iterable is not None:
            self._update(iterable)

    def _update(self, source: Any) -> None:
        pairs = items_of(View(source, "items") if native.instance_of(source, dict_) else source)
        flat = native.vector()
        while native.length(pairs):
            extended(flat, unpack(native.remove(pairs, 0), 2))
        self._changes()
        self._store_all(flat)

    def _store_all(self, flat: Vector) -> None:
        while native.length(flat):
            self._store(native.remove(flat, 0), native.remove(flat, 0))

    def _snapshot(self) -> Vector:
        return extended(native.vector(), self._look())

    def _missing(self, key: Any) -> Any:
        raise KeyError(native.to_text(key))

    def __getitem__(self, key: Any) -> Any:
        index = find_key(self._look(), key)
        return native.at(self._values, index) if index >= 0 else self._missing(key)

    def __setitem__(self, key: Any, value: Any) -> None:
        self._changes()
        self._store(key, value)

    def __delitem__(self, key: Any) -> None:
        index = find_key(self._changes(), key)
        if index >= 0:
            self._take(index)
        elif not native.instance_of(self, Counter):
            raise KeyError(native.to_text(key))

    def __iter__(self) -> Iterator[Any]:
        return View(self, "keys").__iter__()

    def get(self, key: Any, default: Any = None) -> Any:
        index = find_key(self._look(), key)
        return native.at(self._values, index) if index >= 0 else default

    def setdefault(self, key: Any, default: Any = None) -> Any:
        if find_key(self._changes(), key) < 0:
            self._store(key, default)
        return native.at(self._values, find(self._keys, key))

    def pop(self, key: Any, *default: Any) -> Any:
        index = find_key(self._changes(), key)
        if index < 0 and not default:
            raise KeyError(native.to_text(key))
        return self._take(index) if index >= 0 else default[0]

    def popitem(self) -> Any:
        last = native.length(self._changes()) - 1
        if last < 0:
            raise KeyError("popitem(): dictionary is empty")
        return make_tuple(native.vector(native.at(self._keys, last), self._take(last)))

    def keys(self) -> View:
        return View(self, "keys")

    def values(self) -> View:
        return View(self, "values")

    def items(self) -> View:
        return View(self, "items")


class defaultdict(dict_):
    def __init__(self, factory: Any = None, iterable: Any = None) -> None:
        super().__init__(iterable)
        self._factory = factory

    def _missing(self, key: Any) -> Any:
        if self._factory is None:
            raise KeyError(native.to_text(key))
        value = self._factory()
        self.__setitem__(key, value)
        return value

    def __getitem__(self, key: Any) -> Any:
        """A built-in factory runs no Python code, so no other thread can come between."""
        if self._is_builtin():
            if find_key(self._changes(), key) < 0:
                self._store(key, self._factory())
            return native.at(self._values, find(self._keys, key))
        return super().__getitem__(key)

    def _is_builtin(self) -> bool:
        factory = self._factory
        return factory is int or factory is list or factory is set or factory is deque


class Counter(dict_):
    def __init__(self, iterable: Any = None) -> None:
        super().__init__(iterable if native.instance_of(iterable, dict_) else None)
        if iterable is not None and not native.instance_of(iterable, dict_):
            for key in iterable:
                self.__setitem__(key, self.__getitem__(key) + 1)

    def _missing(self, key: Any) -> int:
        return 0


class set_(Keyed):
    """Its order is not defined, so it cannot be iterated."""

    def __init__(self, iterable: Any = None) -> None:
        super().__init__()
        if iterable is not None:
            for item in make_tuple(items_of(iterable)):
                self._store(item, None)

    def _partly_modelled(self) -> None:
        pass

    def add(self, item: Any) -> None:
        self._changes()
        self._store(item, None)

    def discard(self, item: Any) -> None:
        index = find_key(self._changes(), item)
        if index >= 0:
            self._take(index)

    def remove(self, item: Any) -> None:
        index = find_key(self._changes(), item)
        if index < 0:
            raise KeyError(native.to_text(item))
        self._take(index)


def make_dict(flat: Vector) -> dict_:
    made = dict_()
    made._store_all(flat)
    return made


def make_set(items: Vector) -> set_:
    return set_(make_tuple(items))
