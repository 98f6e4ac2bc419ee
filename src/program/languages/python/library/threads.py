"""threading.Thread."""

from typing import Any

import native
from sequences import items_of


class Thread:
    def __init__(
        self,
        group: Any = None,
        target: Any = None,
        name: Any = None,
        args: Any = None,
        kwargs: Any = None,
        *,
        daemon: Any = None,
    ) -> None:
        if group is not None:
            raise AssertionError("group argument must be None for now")
        if kwargs:
            native.refuse("gives a Thread kwargs")
        self.__target = target
        self.__arguments = args
        self.__state = native.vector("new", None)  # then the machine's thread
        self.name = native.opaque() if name is None else name
        self.daemon = native.opaque() if daemon is None else daemon

    def _phase(self) -> Any:
        native.read(self.__state)
        return native.at(self.__state, 0)

    def _live(self) -> None:
        self.run()
        if native.mentions("is_alive"):
            native.write(self.__state)
            native.put(self.__state, 0, "ended")

    def run(self) -> None:
        if self.__target is not None:
            given = self.__arguments
            native.apply(self.__target, native.vector() if given is None else items_of(given))

    def start(self) -> None:
        native.write(self.__state)
        if native.at(self.__state, 0) != "new":
            raise RuntimeError("threads can only be started once")
        native.put(self.__state, 0, "started")
        thread = native.thread(self._live)
        if native.mentions("join"):
            native.write(self.__state)
            native.put(self.__state, 1, thread)

    def join(self, timeout: Any = None) -> None:
        if self._phase() == "new":
            raise RuntimeError("cannot join thread before it is started")
        while native.at(self.__state, 1) is None:
            native.read(self.__state)
        if timeout is not None:
            native.pause()
        elif not native.join(native.at(self.__state, 1)):
            raise RuntimeError("cannot join current thread")

    def is_alive(self) -> Any:
        return self._phase() == "started"

    def setDaemon(self, daemonic: Any) -> None:
        self.daemon = daemonic
