# Each assertion holds both here and in CPython: threading and queue.
import queue
import threading


def raises(kind, action):
    try:
        action()
    except kind:
        return True
    return False


def semaphores():
    s, bounded = threading.Semaphore(), threading.BoundedSemaphore(1)
    assert s.acquire() and not s.acquire(False) and not s.acquire(timeout=0.001)
    s.release(2)
    assert s._value == 2 and raises(ValueError, lambda: s.release(0))
    assert raises(ValueError, lambda: s.acquire(False, 1)) and raises(ValueError, bounded.release)
    with bounded:
        assert not bounded.acquire(blocking=False)


def locks():
    lock, again = threading.Lock(), threading.RLock()
    assert raises(RuntimeError, lock.release) and lock.acquire() and lock.locked()
    assert not lock.acquire(False) and not lock.acquire(timeout=0.001)
    other = threading.Thread(target=lock.release)
    assert raises(RuntimeError, other.join) and not other.is_alive()
    other.start()
    other.join()
    assert not lock.locked() and not other.is_alive() and raises(RuntimeError, other.start)
    with again, again:
        assert not threading.Condition(again).wait(0.001)
    assert raises(RuntimeError, again.release)


class Setter(threading.Thread):
    def __init__(self, condition, flags):
        super().__init__(daemon=True)
        self.condition, self.flags = condition, flags

    def run(self):
        with self.condition:
            self.flags.append(7)
            self.condition.notify()


def conditions():
    condition, flags, event = threading.Condition(), [], threading.Event()
    assert raises(RuntimeError, condition.wait) and raises(RuntimeError, condition.notify_all)
    with condition, condition:
        assert condition.wait_for(lambda: len(flags), 0.001) == 0
        Setter(condition, flags).start()
        assert condition.wait_for(lambda: flags) == [7]
    assert not event.is_set() and not event.wait(0.001)
    threading.Thread(target=event.set).start()
    assert event.wait() and event.is_set()
    event.clear()
    assert not event.is_set()


def barriers():
    log = []
    barrier = threading.Barrier(2, lambda: log.append("action"))
    other = threading.Thread(target=lambda b: log.append(b.wait()), args=(barrier,))
    other.start()
    index = barrier.wait()
    other.join()
    assert log == ["action", 1 - index] and barrier.parties == 2
    # Breaking
    assert barrier.n_waiting == 0 and not barrier.broken
    assert raises(threading.BrokenBarrierError, lambda: barrier.wait(0.001)) and barrier.broken
    barrier.reset()
    assert not barrier.broken
    barrier.abort()
    assert raises(threading.BrokenBarrierError, barrier.wait)


def queues():
    q, stack, simple = queue.Queue(2), queue.LifoQueue(), queue.SimpleQueue()
    for each in (q, stack, simple):
        assert each.empty() and raises(queue.Empty, each.get_nowait)
        each.put(1)
        each.put_nowait(2)
    assert q.full() and (q.qsize(), q.maxsize) == (2, 2) and raises(queue.Full, lambda: q.put(3, 0))
    assert (q.get(), stack.get(), simple.get(), q.get()) == (1, 2, 1, 2)
    assert raises(queue.Empty, lambda: q.get(timeout=0.001))
    q.task_done()
    q.task_done()
    q.join()
    assert raises(ValueError, q.task_done)


class H2O:
    def __init__(self):
        self.h, self.o = threading.Semaphore(2), threading.Semaphore(0)
        self.leader = threading.Lock()
        semaphores()
        locks()
        conditions()
        barriers()
        queues()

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
