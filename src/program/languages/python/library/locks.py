"""threading's semaphores, locks, conditions and events, each on the machine's own.

A timeout is no promise about other threads, so a timed wait may run out at any moment.
"""

from collections.abc import Callable
from typing import Any

import native


def mode_of(blocking: Any, timed: bool) -> int:
    """For the natives: 0 blocks, 1 tries, 2 is timed."""
    if blocking:
        return 2 if timed else 0
    if timed:
        raise ValueError("can't specify a timeout for a non-blocking call")
    return 1


class Semaphore:
    def __init__(self, value: int = 1) -> None:
        if value < 0:
            raise ValueError("semaphore initial value must be >= 0")
        self._permits = native.semaphore(value)

    def acquire(self, blocking: Any = True, timeout: Any = None) -> bool:
        return native.sem_wait(self._permits, 1, mode_of(blocking, timeout is not None))

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        native.sem_post(self._permits, n)

    @property
    def _value(self) -> int:
        return native.sem_value(self._permits)

    def __enter__(self) -> bool:
        return native.sem_wait(self._permits, 1, 0)

    def __exit__(self, kind: Any, value: Any, traceback: Any) -> None:
        self.release()


class BoundedSemaphore(Semaphore):
    def __init__(self, value: int = 1) -> None:
        super().__init__(value)
        self.__most = value
        self.__checking = native.mutex(False)  # meanwhile the count can only fall

    def release(self, n: int = 1) -> None:
        if n < 1:
            raise ValueError("n must be one or more")
        native.lock(self.__checking, 0)
        fits = native.sem_value(self._permits) + n <= self.__most
        if fits:
            native.sem_post(self._permits, n)
        native.unlock(self.__checking)
        if not fits:
            raise ValueError("Semaphore released too many times")


class Mutex:
    def __init__(self, reentrant: bool) -> None:
        self._mutex = native.mutex(reentrant)

    def _complaint(self) -> str:
        return "release unlocked lock"

    def acquire(self, blocking: Any = True, timeout: Any = -1) -> bool:
        timed = native.kind(timeout) == "opaque" or timeout != -1
        if timed and native.kind(timeout) != "opaque" and timeout < 0:
            raise ValueError("timeout value must be positive")
        return native.lock(self._mutex, mode_of(blocking, timed))

    def release(self) -> None:
        if not native.unlock(self._mutex):
            raise RuntimeError(self._complaint())

    def __enter__(self) -> bool:
        return native.lock(self._mutex, 0)

    def __exit__(self, kind: Any, value: Any, traceback: Any) -> None:
        self.release()


class Lock(Mutex):
    def __init__(self) -> None:
        super().__init__(False)

    def locked(self) -> bool:
        return native.locked(self._mutex)


class RLock(Mutex):
    def __init__(self) -> None:
        super().__init__(True)

    def _complaint(self) -> str:
        return "cannot release un-acquired lock"


class Condition:
    def __init__(self, lock: Any = None) -> None:
        if lock is not None and not native.instance_of(lock, Mutex):
            native.refuse("makes a Condition on a " + native.type_name(lock))
        self._waiters = native.condition()
        self._lock: Mutex = RLock() if lock is None else lock

    def _require_lock(self, verb: str) -> None:
        """A plain Lock has no owner, so it is enough that it is held."""
        mutex = self._lock._mutex
        if not native.holds(mutex):
            if native.instance_of(self._lock, RLock) or not native.locked(mutex):
                raise RuntimeError("cannot " + verb + " on un-acquired lock")

    def _wait(self, timed: bool) -> bool:
        self._require_lock("wait")
        mutex = self._lock._mutex
        depth = native.holds(mutex)
        while native.holds(mutex) > 1:
            native.unlock(mutex)
        notified = native.cond_wait(self._waiters, mutex, timed)
        while native.holds(mutex) < depth:
            native.lock(mutex, 0)
        return notified

    def acquire(self, blocking: Any = True, timeout: Any = -1) -> bool:
        return self._lock.acquire(blocking, timeout)

    def release(self) -> None:
        self._lock.release()

    def __enter__(self) -> bool:
        return native.lock(self._lock._mutex, 0)

    def __exit__(self, kind: Any, value: Any, traceback: Any) -> None:
        self._lock.release()

    def wait(self, timeout: Any = None) -> bool:
        return self._wait(timeout is not None)

    def wait_for(self, predicate: Callable[[], Any], timeout: Any = None) -> Any:
        result = predicate()
        while not result:
            if not self._wait(timeout is not None):
                return predicate()
            result = predicate()
        return result

    def notify(self, n: int = 1) -> None:
        self._require_lock("notify")
        while n > 0:
            native.signal(self._waiters)
            n -= 1

    def notify_all(self) -> None:
        self._require_lock("notify")
        native.broadcast(self._waiters)

    def notifyAll(self) -> None:
        self._require_lock("notify")
        native.broadcast(self._waiters)


class OneShotEvent:
    """An Event that is never cleared, looked at or waited for with a timeout: a turnstile."""

    def __init__(self) -> None:
        self._permits = native.semaphore(0)

    def set(self) -> None:
        native.sem_post(self._permits, 1)

    def wait(self, timeout: Any = None) -> bool:
        if timeout is not None:
            native.refuse("gives an Event's wait a timeout under another name")
        native.sem_wait(self._permits, 1, 0)
        return native.sem_post(self._permits, 1)


class Event:
    def __init__(self) -> None:
        self._waiters = native.condition()
        self.__mutex = native.mutex(True)
        self.__flag = native.vector(False)

    def _change(self, flag: bool) -> None:
        native.lock(self.__mutex, 0)
        if native.mentions("is_set") or native.mentions("isSet"):
            native.write(self.__flag)
        native.put(self.__flag, 0, flag)
        if flag:
            native.broadcast(self._waiters)
        native.unlock(self.__mutex)

    def set(self) -> None:
        self._change(True)

    def clear(self) -> None:
        self._change(False)

    def is_set(self) -> Any:
        native.read(self.__flag)
        return native.at(self.__flag, 0)

    def isSet(self) -> Any:
        native.read(self.__flag)
        return native.at(self.__flag, 0)

    def wait(self, timeout: Any = None) -> Any:
        native.lock(self.__mutex, 0)
        timed = timeout is not None
        was_set = native.at(self.__flag, 0) or native.cond_wait(self._waiters, self.__mutex, timed)
        native.unlock(self.__mutex)
        return was_set
