package h2oviz.library;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

class ExecutionExceptionModel extends ExceptionModel { }

/** A result that is set once. Waiters pass a turnstile, which has fewer states than a monitor. */
class Outcome {
    private final Object ready = Natives.semaphore(0);
    private boolean done;
    Object result;
    private Throwable failure;

    final boolean settle(Object value, Throwable thrown) {
        if (isDone()) {
            return false;
        }
        done = true;
        result = value;
        failure = thrown;
        return Natives.semPost(ready, 1);
    }

    /** A time limit can also run out while another waiter is in the turnstile. */
    final boolean pass(int mode) {
        return Natives.semWait(ready, 1, mode) ? Natives.semPost(ready, 1) : isDone();
    }

    private Object report(int mode) throws ExecutionException, TimeoutException {
        if (!pass(mode)) {
            throw new TimeoutException();
        }
        if (failure != null) {
            throw new ExecutionException(failure);
        }
        return result;
    }

    boolean isDone() {
        Natives.update(this);
        return done;
    }

    Object get() throws Exception { return report(Natives.BLOCK); }

    Object get(long time, TimeUnit unit) throws Exception {
        return report(TimeUnitModel.timed(unit));
    }
}

class CompletableFutureModel extends Outcome {
    boolean complete(Object value) { return settle(value, null); }

    Object join() {
        pass(Natives.BLOCK);
        return result;
    }
}

class FutureTaskModel extends Outcome implements Runnable {
    private Callable<?> work;

    FutureTaskModel(Callable<?> work) {
        this.work = Support.nonNull(work);
    }

    FutureTaskModel(Runnable work, Object value) {
        Support.nonNull(work);
        this.work = () -> {
            work.run();
            return value;
        };
    }

    @Override
    public void run() {
        Natives.update(this);
        Callable<?> claimed = work;
        work = null;
        if (claimed == null) {
            return;
        }
        try {
            settle(claimed.call(), null);
        } catch (Throwable thrown) {
            settle(null, thrown);
        }
    }
}

final class ExecutorsModel {
    static Object newCachedThreadPool() { return new Pool(null); }
    static Object newCachedThreadPool(ThreadFactory by) { return new Pool(Support.nonNull(by)); }
    static Object newSingleThreadExecutor() { return new FixedPool(1, null); }
    static Object newSingleThreadExecutor(ThreadFactory by) { return newFixedThreadPool(1, by); }
    static Object newFixedThreadPool(int threads) { return new FixedPool(threads, null); }

    static Object newFixedThreadPool(int threads, ThreadFactory by) {
        return new FixedPool(threads, Support.nonNull(by));
    }
}

/** Each task gets a new thread: nothing that is modelled tells that from an idle one's reuse. */
class Pool {
    private final ThreadFactory factory;

    Pool(ThreadFactory factory) {
        this.factory = factory;
    }

    void execute(Runnable task) {
        Support.nonNull(task);
        if (factory == null) {
            Natives.thread(task);
        } else {
            factory.newThread(task).start();
        }
    }

    private Object begin(FutureTaskModel task) {
        execute(task);
        return task;
    }

    Object submit(Runnable task) { return begin(new FutureTaskModel(task, null)); }
    Object submit(Callable<?> task) { return begin(new FutureTaskModel(task)); }
}

/** As in the JDK, each task starts a worker until there are enough, and later ones are queued. */
final class FixedPool extends Pool {
    private final Object queued = Natives.semaphore(0);
    private final Object tasks = Natives.vector();
    private int unstarted;

    FixedPool(int threads, ThreadFactory factory) {
        super(factory);
        Support.require(threads > 0);
        unstarted = threads;
    }

    @Override
    void execute(Runnable task) {
        Support.nonNull(task);
        Natives.update(tasks);
        if (unstarted > 0) {
            unstarted--;
            super.execute(() -> work(task));
        } else {
            Natives.insert(tasks, Natives.length(tasks), task);
            Natives.semPost(queued, 1);
        }
    }

    private void work(Runnable first) {
        first.run();
        while (true) {
            Natives.semWait(queued, 1, Natives.BLOCK);
            Natives.update(tasks);
            ((Runnable) Natives.remove(tasks, 0)).run();
        }
    }
}
