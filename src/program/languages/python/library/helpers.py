"""Loggers, itertools.count, and what desugaring.py makes a file use."""

from typing import Any

import native


class Logger:
    def debug(self, *values: Any) -> None:
        pass

    def info(self, *values: Any) -> None:
        pass

    def warning(self, *values: Any) -> None:
        pass

    def error(self, *values: Any) -> None:
        pass

    def exception(self, *values: Any) -> None:
        pass

    def setLevel(self, level: Any) -> None:
        pass


def getLogger(name: Any = None) -> Logger:
    return Logger()


class count_:
    def __init__(self, start: Any = 0, step: Any = 1) -> None:
        self.__next = native.vector(start)
        self.__step = step

    def _partly_modelled(self) -> None:
        pass

    def _advance(self) -> Any:
        native.write(self.__next)
        number = native.at(self.__next, 0)
        native.put(self.__next, 0, number + self.__step)
        return number


class Member:
    """Of an Enum."""

    def __init__(self, name: str, value: Any) -> None:
        self.name = name
        self.value = value


class Record:
    """The base of a dataclass."""

    def _equals(self, other: Any) -> bool:
        if native.instance_of(other, Record):
            native.refuse("compares two instances of a dataclass")
        return False


class Managed:
    """What a function with @contextmanager returns."""

    def __init__(self, body: Any) -> None:
        self.__body = body

    def __enter__(self) -> Any:
        for value in self.__body:
            return value
        raise RuntimeError("generator didn't yield")

    def __exit__(self, kind: Any, value: Any, traceback: Any) -> None:
        if kind is not None:
            native.refuse("lets an exception into a @contextmanager")
        for _ in self.__body:
            raise RuntimeError("generator didn't stop")
