"""What Python's own syntax needs: exceptions, truth, operators, items and iteration.

The files of this folder are never imported. The front end compiles them into each program, as one
namespace, where `for` and the operators must not be used on what they themselves implement.
"""

from collections.abc import Iterator
from typing import Any, NoReturn

import native


class object_:
    def __init__(self) -> None:
        pass


class Raised:
    """The base of BaseException. The front end makes the built-in exceptions from the real ones."""

    def __init__(self, text: Any = None, *others: Any) -> None:
        self.message = text


def on_error(kind: str, detail: str) -> NoReturn:
    if kind == "attribute":
        raise AttributeError(detail)
    if kind == "unset":
        raise UnboundLocalError(detail) if native.character(detail, 0) == "a" else NameError(detail)
    raise ZeroDivisionError(detail) if kind == "zero" else TypeError(detail)


def on_truth(value: Any) -> bool:
    if native.has(value, "__bool__"):
        return True if value.__bool__() else False
    return not native.has(value, "__len__") or value.__len__() != 0


def on_operator(name: str, left: Any, right: Any) -> Any:
    if name == "eq" or name == "ne":
        equal = left is right or (native.has(left, "$equals") and left._equals(right))
        return equal == (name == "eq")
    if name == "mul" and native.kind(left) == "int":
        left, right = right, left
    if native.kind(left) == "str" and name == "mod":
        return native.opaque()
    if native.kind(left) == "str" and name == "mul" and native.kind(right) == "int":
        return "" if right <= 0 else left + left * (right - 1)
    if native.has(left, "$operate"):
        return left._operate(name, right)
    return unsupported(name, left, right)


def unsupported(name: str, left: Any, right: Any) -> NoReturn:
    types = "'" + native.type_name(left) + "' and '" + native.type_name(right) + "'"
    raise TypeError("unsupported operand types for " + name + ": " + types)


def add_to(left: Any, right: Any) -> Any:
    if native.has(left, "$grows"):
        left.extend(right)
        return left
    return left + right


def multiply_by(left: Any, right: Any) -> Any:
    if native.has(left, "$grows"):
        native.refuse("uses *= on a container")
    return left * right


def power(base: Any, exponent: Any) -> Any:
    if native.kind(exponent) != "int" or exponent < 0:
        native.refuse("uses a power that is not a whole number")
    return 1 if exponent == 0 else base * power(base, exponent - 1)


def to_raise(value: Any) -> Any:
    exception = value() if native.kind(value) == "type" else value
    if not native.instance_of(exception, BaseException):
        raise TypeError("exceptions must derive from BaseException")
    return exception


def exit_raising(exception: Any, manager: Any) -> None:
    if not manager.__exit__(native.class_of(exception), exception, native.opaque()):
        raise exception


def require(value: Any, method: str, complaint: str) -> None:
    kind = native.kind(value)
    if kind == "opaque" or kind == "iterator" or native.has(value, "$partly_modelled"):
        if not native.has(value, method):
            native.refuse("uses " + method + " of " + native.type_name(value))
    if not native.has(value, method):
        raise TypeError("'" + native.type_name(value) + "' object " + complaint)


def position(index: Any, length: int, owner: Any) -> int:
    """An index from either end, checked."""
    kind = native.kind(index)
    if kind != "int" and kind != "bool" and kind != "opaque":
        raise TypeError(native.type_name(owner) + " indices must be integers")
    if index < -length or index >= length:
        raise IndexError(native.type_name(owner) + " index out of range")
    return native.to_int(index + length if index < 0 else index)


def get_item(owner: Any, index: Any) -> Any:
    if native.kind(owner) == "str":
        if native.kind(index) == "instance":
            native.refuse("takes a slice of a text")
        return native.character(owner, position(index, native.length(owner), owner))
    require(owner, "__getitem__", "is not subscriptable")
    return owner.__getitem__(index)


def set_item(owner: Any, index: Any, item: Any) -> None:
    require(owner, "__setitem__", "does not support item assignment")
    owner.__setitem__(index, item)


def delete_item(owner: Any, index: Any) -> None:
    require(owner, "__delitem__", "does not support item deletion")
    owner.__delitem__(index)


def characters(text: str) -> Iterator[str]:
    index = 0
    while index < native.length(text):
        yield native.character(text, index)
        index += 1


def advance(iterator: Any) -> Iterator[Any]:
    while True:
        try:
            item = iterator.__next__()
        except StopIteration:
            return
        yield item


def iter_(items: Any) -> Any:
    """Always a generator."""
    if native.kind(items) == "iterator":
        return items
    if native.kind(items) == "str":
        return characters(items)
    if native.has(items, "__getitem__") and not native.has(items, "__iter__"):
        native.refuse("iterates by __getitem__")
    require(items, "__iter__", "is not iterable")
    iterator = items.__iter__()
    return iterator if native.kind(iterator) == "iterator" else advance(iterator)


def is_in(item: Any, items: Any) -> bool:
    if native.has(items, "__contains__"):
        return True if items.__contains__(item) else False
    if native.kind(items) == "str" and (native.kind(item) != "str" or native.length(item) != 1):
        native.refuse("looks in a text for more than a character")
    for other in items:
        if other is item or other == item:
            return True
    return False
