"""threading.Barrier, twice: the front end picks the second if the file could break one."""

from typing import Any, NoReturn

import native


class BrokenBarrierError(RuntimeError):
    pass


class Barrier:
    def __init__(self, parties: int, action: Any = None, timeout: Any = None) -> None:
        if timeout is not None:
            native.refuse("gives a Barrier a timeout in this way")
        self._barrier = native.barrier(parties)
        self.__acting = native.mutex(False)  # one trip's action never overlaps the next's
        self.__parties = parties
        self.__action = action

    @property
    def parties(self) -> int:
        return self.__parties

    def wait(self, timeout: Any = None) -> int:
        if timeout is not None:
            native.refuse("gives a Barrier a timeout in this way")
        acts = True if self.__action else False
        index = native.barrier_wait(self._barrier, acts, native.result_used())
        if acts and index == self.__parties - 1:
            native.lock(self.__acting, 0)
            try:
                self.__action()
            except BaseException:
                if native.mentions("except"):
                    native.refuse("raises an exception in a Barrier's action")
                raise
            native.unlock(self.__acting)
            native.barrier_open(self._barrier)
        return index


class BreakableBarrier:
    """It is `filling`, `draining` after a trip, `resetting` or `broken`.

    Nobody enters while it drains or resets; the last to leave lets them in.
    """

    def __init__(self, parties: int, action: Any = None, timeout: Any = None) -> None:
        self._waiters = native.condition()
        self.__mutex = native.mutex(False)
        self.__parties = parties
        self.__action = action
        self.__timed = timeout is not None
        self.__phase = "filling"
        self.__inside = 0

    def _become(self, phase: str) -> None:
        self.__phase = phase
        native.broadcast(self._waiters)

    def _break(self) -> NoReturn:
        self._become("broken")
        raise BrokenBarrierError

    def _is_emptying(self) -> bool:
        return self.__phase == "draining" or self.__phase == "resetting"

    def _trip(self) -> None:
        try:
            if self.__action:
                self.__action()
        except BaseException:
            self._become("broken")
            raise
        self._become("draining")

    def _await_trip(self, timed: bool) -> None:
        while self.__phase == "filling":
            notified = native.cond_wait(self._waiters, self.__mutex, timed)
            if not notified and self.__phase == "filling":
                self._break()
        if self.__phase != "draining":
            raise BrokenBarrierError

    def wait(self, timeout: Any = None) -> int:
        wanted = native.result_used()
        native.lock(self.__mutex, 0)
        try:
            while self._is_emptying():
                native.cond_wait(self._waiters, self.__mutex, False)
            if self.__phase == "broken":
                raise BrokenBarrierError
            index = self.__inside if wanted else 0
            self.__inside += 1
            try:
                if self.__inside == self.__parties:
                    self._trip()
                else:
                    self._await_trip(self.__timed or timeout is not None)
            finally:
                self.__inside -= 1
                if self.__inside == 0 and self._is_emptying():
                    self._become("filling")
        finally:
            native.unlock(self.__mutex)
        return index

    def reset(self) -> None:
        native.lock(self.__mutex, 0)
        if self.__phase != "draining":
            self._become("resetting" if self.__inside else "filling")
        native.unlock(self.__mutex)

    def abort(self) -> None:
        native.lock(self.__mutex, 0)
        self._become("broken")
        native.unlock(self.__mutex)

    def _count(self, phase: str) -> int:
        """Those inside, if it is in that phase; else -1."""
        if native.holds(self.__mutex):
            return self.__inside if self.__phase == phase else -1
        native.lock(self.__mutex, 0)
        count = self._count(phase)
        native.unlock(self.__mutex)
        return count

    @property
    def parties(self) -> int:
        return self.__parties

    @property
    def n_waiting(self) -> int:
        count = self._count("filling")
        return count if count > 0 else 0

    @property
    def broken(self) -> bool:
        return self._count("broken") >= 0
