"""The module queue."""

from typing import Any

import native


class Empty(Exception):
    pass


class Full(Exception):
    pass


def is_timed(timeout: Any) -> bool:
    if timeout is not None and native.kind(timeout) != "opaque" and timeout < 0:
        raise ValueError("'timeout' must be a non-negative number")
    return timeout is not None


class SimpleQueue:
    def __init__(self) -> None:
        self._items = native.vector()
        self._not_empty = native.condition()
        self.__mutex = native.mutex(True)
        self.__not_full = native.condition()
        self.__all_done = native.condition()
        self.__most = 0
        self.__unfinished = 0  # counted only if the file could tell

    def _limit(self, most: int) -> None:
        self.__most = most

    def _next(self) -> int:
        return 0

    def _is_full(self) -> bool:
        return 0 < self.__most <= native.length(self._items)

    def _size(self) -> int:
        native.lock(self.__mutex, 0)
        size = native.length(self._items)
        native.unlock(self.__mutex)
        return size

    def qsize(self) -> int:
        return self._size()

    def empty(self) -> bool:
        return self._size() == 0

    def put(self, item: Any, block: Any = True, timeout: Any = None) -> None:
        timed = self.__most > 0 and block and is_timed(timeout)
        native.lock(self.__mutex, 0)
        while self._is_full():
            if not block or not native.cond_wait(self.__not_full, self.__mutex, timed):
                if self._is_full():
                    native.unlock(self.__mutex)
                    raise Full
        native.insert(self._items, native.length(self._items), item)
        self.__unfinished += native.mentions("task_done") or native.mentions("join")
        native.signal(self._not_empty)
        native.unlock(self.__mutex)

    def get(self, block: Any = True, timeout: Any = None) -> Any:
        timed = block and is_timed(timeout)
        native.lock(self.__mutex, 0)
        while not native.length(self._items):
            if not block or not native.cond_wait(self._not_empty, self.__mutex, timed):
                if not native.length(self._items):
                    native.unlock(self.__mutex)
                    raise Empty
        item = native.remove(self._items, self._next())
        if self.__most > 0:
            native.signal(self.__not_full)
        native.unlock(self.__mutex)
        return item

    def put_nowait(self, item: Any) -> None:
        self.put(item, False)

    def get_nowait(self) -> Any:
        return self.get(False)

    def _capacity(self) -> int:
        return self.__most

    def _finish_task(self) -> None:
        native.lock(self.__mutex, 0)
        unfinished = self.__unfinished
        if unfinished:
            self.__unfinished -= 1
        if unfinished == 1:
            native.broadcast(self.__all_done)
        native.unlock(self.__mutex)
        if not unfinished:
            raise ValueError("task_done() called too many times")

    def _await_tasks(self) -> None:
        native.lock(self.__mutex, 0)
        while self.__unfinished:
            native.cond_wait(self.__all_done, self.__mutex, False)
        native.unlock(self.__mutex)


class Queue(SimpleQueue):
    def __init__(self, maxsize: int = 0) -> None:
        super().__init__()
        self._limit(maxsize)

    @property
    def maxsize(self) -> int:
        return self._capacity()

    def full(self) -> bool:
        return 0 < self._capacity() <= self._size()

    def task_done(self) -> None:
        self._finish_task()

    def join(self) -> None:
        self._await_tasks()


class LifoQueue(Queue):
    def _next(self) -> int:
        return native.length(self._items) - 1
