"""The built-in functions, and those of time, random and logging. Output goes nowhere."""

from collections.abc import Callable, Iterator
from typing import Any

import native
from core import iter_, require
from sequences import extended, items_of, make_list, make_tuple, range_, tuple_


def print_(*values: Any, sep: Any = " ", end: Any = "\n", flush: Any = False) -> None:
    pass


def debug(*values: Any) -> None:
    pass


def info(*values: Any) -> None:
    pass


def warning(*values: Any) -> None:
    pass


def error(*values: Any) -> None:
    pass


def exception(*values: Any) -> None:
    pass


def flush() -> None:
    pass


def write(text: Any) -> Any:
    return native.opaque()


def unknown(*arguments: Any) -> Any:
    """A time, a random number, an id or a formatted text: see OPAQUE in modules.py."""
    return native.opaque()


def sleep(seconds: Any) -> None:
    """A sleep guarantees no order, so it only lets others move."""
    if native.kind(seconds) != "opaque" and seconds < 0:
        raise ValueError("sleep length must be non-negative")
    native.pause()


def len_(items: Any) -> Any:
    if native.kind(items) == "opaque":
        return items
    if native.kind(items) == "str":
        return native.length(items)
    require(items, "__len__", "has no len()")
    return items.__len__()


def bool_(value: Any = False) -> bool:
    return True if value else False


def int_(value: Any = 0) -> int:
    if native.kind(value) == "str":
        native.refuse("reads a number from a text")
    return native.to_int(value)


def float_(value: Any = 0) -> float:
    if native.kind(value) == "str":
        native.refuse("reads a number from a text")
    return native.to_real(value)


def str_(value: Any = "") -> str:
    return native.to_text(value)


def abs_(number: Any) -> Any:
    return -number if number < 0 else number


def divmod_(dividend: Any, divisor: Any) -> Any:
    return dividend // divisor, dividend % divisor


def xrange(start: Any, stop: Any = None, step: Any = 1) -> range_:
    return range_(start, stop, step)


def callable_(value: Any) -> bool:
    kind = native.kind(value)
    return kind == "function" or kind == "method" or kind == "type"


def isinstance_(value: Any, wanted: Any) -> bool:
    if native.instance_of(wanted, tuple_):
        return any_(isinstance_(value, each) for each in wanted)
    kind = native.kind(value)
    if kind == "opaque":
        native.refuse("asks the type of a time, a random number or a formatted text")
    if wanted is int_ or wanted is bool_:
        return kind == "bool" or (kind == "int" and wanted is int_)
    if wanted is float_ or wanted is str_:
        return kind == ("float" if wanted is float_ else "str")
    return wanted is object or native.instance_of(value, wanted)


def next_(iterator: Any, *default: Any) -> Any:
    if native.has(iterator, "$advance"):
        return iterator._advance()
    if native.kind(iterator) != "iterator":
        require(iterator, "__next__", "is not an iterator")
        native.refuse("calls next() on an object")
    for item in iterator:
        return item
    if not default:
        raise StopIteration
    return default[0]


def any_(items: Any) -> bool:
    for item in items:
        if item:
            return True
    return False


def all_(items: Any) -> bool:
    for item in items:
        if not item:
            return False
    return True


def sum_(items: Any, start: Any = 0) -> Any:
    for item in make_tuple(items_of(items)):
        start = start + item
    return start


def extreme(values: Any, sign: int) -> Any:
    items = items_of(values[0] if len_(values) == 1 else values)
    if not native.length(items):
        raise ValueError("the sequence is empty")
    best = native.remove(items, 0)
    for item in make_tuple(items):
        if native.kind(item) == "opaque" or native.kind(best) == "opaque":
            best = native.opaque()
        elif item > best if sign > 0 else item < best:
            best = item
    return best


def min_(*values: Any) -> Any:
    return extreme(values, -1)


def max_(*values: Any) -> Any:
    return extreme(values, 1)


def sorted_(iterable: Any, key: Any = None, reverse: bool = False) -> Any:
    items, keys = native.vector(), native.vector()
    for item in make_tuple(items_of(iterable)):
        rank, at = item if key is None else key(item), native.length(keys)
        while at and (native.at(keys, at - 1) < rank if reverse else rank < native.at(keys, at - 1)):
            at -= 1
        native.insert(keys, at, rank)
        native.insert(items, at, item)
    return make_list(items)


def enumerate_(iterable: Any, start: int = 0) -> Iterator[Any]:
    for item in iterable:
        yield start, item
        start += 1


def zip_(*iterables: Any) -> Iterator[Any]:
    iterators = [iter_(items) for items in iterables]
    while iterators:
        row = native.vector()
        for iterator in iterators:
            for item in iterator:
                native.insert(row, native.length(row), item)
                break
            else:
                return
        yield make_tuple(row)


def reversed_(items: Any) -> Iterator[Any]:
    if native.instance_of(items, range_):
        items = make_list(items_of(items))
    if not native.instance_of(items, list) and not native.instance_of(items, tuple_):
        native.refuse("reverses a " + native.type_name(items))
    index = len_(items)
    while 0 < index <= native.length(items._look()):
        index -= 1
        yield native.at(items._items, index)


def partial(function: Any, *first: Any) -> Callable[..., Any]:
    return lambda *more: native.apply(function, extended(items_of(first), items_of(more)))


def count_method(owner: Any) -> Any:
    if native.kind(owner) != "str":
        return owner.count
    return lambda wanted: count_characters(owner, wanted)


def count_characters(text: str, wanted: str) -> Any:
    if len_(wanted) != 1:
        native.refuse("looks in a text for more than a character")
    return sum_(character == wanted for character in text)


def join_method(owner: Any) -> Any:
    if native.kind(owner) != "str":
        return owner.join
    return lambda parts: join_texts(owner, parts)


def join_texts(separator: str, parts: Any) -> str:
    items = items_of(parts)
    text: str = "" + native.remove(items, 0) if native.length(items) else ""
    for item in make_tuple(items):
        text = text + separator + item
    return text
