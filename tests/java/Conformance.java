import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.*;
import java.util.concurrent.locks.*;
import java.util.function.*;

/** Uses each modelled call. A JVM runs `main` and h2oviz the constructor; neither may throw. */
public class Conformance {
    private static final TimeUnit MS = TimeUnit.MILLISECONDS;
    private static int zero;
    private long wide;
    private volatile int shared;

    private enum Kind { FIRST, SECOND }

    private record Pair(int left, long right) { }

    private interface Body {
        void run() throws Exception;

        default int seven() {
            return 7;
        }
    }

    private static class Base {
        protected int hidden = 1;

        Object name() {
            return "base";
        }
    }

    private final class Derived extends Base {
        private int hidden = 2;

        @Override
        String name() {
            return hidden + super.hidden + shared == 3 && super.name() == "base" ? "derived" : null;
        }
    }

    Conformance() throws Exception {
        arithmetic(Integer.MAX_VALUE, -7, 1L << 40);
        language();
        semaphores();
        locks();
        barriers();
        phasers();
        atomics();
        lists();
        queues();
        threads();
        tasks();
        maps();
        strings();
    }

    public static void main(String[] arguments) throws Exception {
        new Conformance();
    }

    public void hydrogen(Runnable release) {
        release.run();
    }

    public void oxygen(Runnable release) {
        release.run();
    }

    private static void check(boolean holds) {
        if (!holds) {
            throw new AssertionError("a check failed");
        }
    }

    private static Throwable thrown(Body body) {
        try {
            body.run();
            return null;
        } catch (Exception | Error caught) {
            return caught;
        }
    }

    private void arithmetic(int most, int n, long big) {
        check(most + 1 == Integer.MIN_VALUE && most * most == 1 && -(most + 1) == most + 1);
        check(n / 2 == -3 && n % 2 == -1 && (most + 1) / (n + 6) == most + 1);
        check(n >> 1 == -4 && n >>> 28 == 15 && n << 33 == -14 && most << 31 == most + 1);
        check((n & 12) == 8 && (n | 2) == -5 && (n ^ 1) == -8 && ~n == 6);
        check((byte) most == -1 && (short) (n * 5000) == 30536 && (char) n == 65529);
        check(big + n > most && (int) (big + 5) == 5 && big / n % 10 == -2 && big >> 39 == 2);
        check((int) (n / 2.0) == -3 && (int) (big * 1.0) == most && n * 0.5 < -3);
        check(wide++ == 0 && (wide += big) == big + 1 && -wide < 0);
        check(Math.min(n, 1) == n && Math.max(n, 1) == 1 && Math.abs(n) == 7);
        check(thrown(() -> check(n / zero == 0)) instanceof ArithmeticException);
    }

    @SuppressWarnings("finally")
    private static int overridden(int[] log) {
        try {
            log[0]++;
            throw new IllegalStateException("lost");
        } catch (IllegalArgumentException wrong) {
            return -1;
        } finally {
            return log[0] += 2;
        }
    }

    private static int choose(int number, Kind kind, String text) {
        int sum = switch (number) { case 1, 2, 3 -> 1; case 4 -> 2; default -> 3; };
        sum += switch (kind) { case FIRST -> 10; case SECOND -> 20; };
        return sum + switch (text) { case "H" -> 100; case "oxygen" -> 200; default -> 300; };
    }

    private void language() {
        check(overridden(new int[1]) == 3);
        check(choose(2, Kind.SECOND, "oxygen") == 221 && choose(9, Kind.FIRST, "?") == 313);
        check(Kind.values().length == 2 && Kind.SECOND.ordinal() == 1);
        check(Kind.FIRST.name().equals("FIRST") && "ab".length() == 2 && "".isEmpty());
        Base derived = new Derived();
        check(derived.name() == "derived" && new Pair(1, 2).right() == 2);
        check(((Body) () -> { }).seven() == 7);
        long[] longs = {1, 2};
        check(longs[1]++ == 2 && longs[1] == 3);
        long captured = longs[1];
        LongUnaryOperator plus = x -> x + captured + wide - wide;
        BinaryOperator<Integer> sum = Integer::sum;
        Supplier<Base> make = Base::new;
        check(plus.applyAsLong(4) == 7 && sum.apply(2, 3) == 5 && make.get().hidden == 1);
        Integer small = 5;
        Object boxed = 5;
        check(small == boxed && !boxed.equals(5L) && Objects.equals('c', 'c') && Boolean.TRUE);
        check(thrown(() -> longs[2]++) instanceof ArrayIndexOutOfBoundsException);
        check(thrown(() -> check(new int[zero - 1] == null)) instanceof NegativeArraySizeException);
        check(thrown(() -> ((Base) boxed).name()) instanceof ClassCastException);
        check(thrown(() -> ((Base) null).name()) instanceof NullPointerException);
        check(thrown(() -> Objects.requireNonNull(null)) instanceof NullPointerException);
        check(new RuntimeException("why", new Error()).getCause() instanceof Error);
        System.out.printf("", "" + new StringBuilder().append(derived).append(Math.random()));
    }

    private void semaphores() throws Exception {
        Semaphore some = new Semaphore(3, true);
        some.acquire(2);
        check(!some.tryAcquire(2) && some.availablePermits() == 1 && some.isFair());
        check(some.tryAcquire() && !some.tryAcquire(1, MS) && !some.tryAcquire(2, 1, MS));
        some.release(5);
        some.acquireUninterruptibly();
        some.release();
        check(some.drainPermits() == 5 && some.drainPermits() == 0);
        Semaphore owed = new Semaphore(-1);
        owed.release();
        check(!owed.tryAcquire() && owed.availablePermits() == 0);
        check(thrown(() -> owed.release(-1)) instanceof IllegalArgumentException);
        check(thrown(() -> new Semaphore(Integer.MAX_VALUE).release()) instanceof Error);
    }

    private synchronized void throwsInside() {
        throw new IllegalStateException();
    }

    private void locks() throws Exception {
        ReentrantLock lock = new ReentrantLock(true);
        Condition condition = lock.newCondition();
        check(thrown(lock::unlock) instanceof IllegalMonitorStateException);
        check(thrown(condition::await) instanceof IllegalMonitorStateException);
        check(thrown(condition::signal) instanceof IllegalMonitorStateException);
        lock.lockInterruptibly();
        check(lock.tryLock() && lock.tryLock(1, MS) && lock.isLocked());
        condition.await(1, MS);
        condition.signalAll();
        check(lock.getHoldCount() == 3);
        while (lock.isHeldByCurrentThread()) {
            lock.unlock();
        }
        check(!lock.isLocked());
        check(thrown(this::wait) instanceof IllegalMonitorStateException);
        check(thrown(() -> new Object().notifyAll()) instanceof IllegalMonitorStateException);
        check(thrown(this::throwsInside) != null && !Thread.holdsLock(this));
        synchronized (Conformance.class) {
            synchronized (this) {
                wait(1);
                notify();
                check(Thread.holdsLock(this) && Thread.holdsLock(Conformance.class));
            }
        }
    }

    private void barriers() throws Exception {
        CyclicBarrier alone = new CyclicBarrier(1, () -> check(++shared < 2));
        check(alone.await() == 0 && shared == 1 && !alone.isBroken());
        check(thrown(alone::await) instanceof AssertionError && alone.isBroken());
        check(thrown(alone::await) instanceof BrokenBarrierException);
        CyclicBarrier pair = new CyclicBarrier(2);
        check(thrown(() -> pair.await(1, MS)) instanceof TimeoutException && pair.isBroken());
        pair.reset();
        check(!pair.isBroken() && pair.getNumberWaiting() == 0 && pair.getParties() == 2);
        check(thrown(() -> new CyclicBarrier(0)) instanceof IllegalArgumentException);
        CountDownLatch latch = new CountDownLatch(1);
        check(!latch.await(1, MS) && latch.getCount() == 1);
        latch.countDown();
        latch.countDown();
        latch.await();
        check(latch.getCount() == 0);
    }

    private void phasers() throws Exception {
        Phaser phaser = new Phaser();
        check(thrown(phaser::arrive) instanceof IllegalStateException);
        check(phaser.register() == 0 && phaser.arriveAndAwaitAdvance() == 1);
        check(phaser.bulkRegister(2) == 1 && phaser.arrive() == 1);
        check(phaser.getArrivedParties() == 1 && phaser.getUnarrivedParties() == 2);
        check(phaser.arriveAndDeregister() == 1 && phaser.getRegisteredParties() == 2);
        check(phaser.arrive() == 1 && phaser.awaitAdvance(1) == 2 && phaser.getPhase() == 2);
        phaser.forceTermination();
        check(phaser.isTerminated() && phaser.arrive() == Integer.MIN_VALUE + 2);
        Phaser once = new Phaser(1) {
            @Override
            protected boolean onAdvance(int phase, int parties) {
                return true;
            }
        };
        check(once.arrive() == 0 && once.getPhase() == Integer.MIN_VALUE + 1);
    }

    private void atomics() {
        AtomicInteger n = new AtomicInteger(Integer.MAX_VALUE);
        check(n.incrementAndGet() == Integer.MIN_VALUE && n.getAndSet(1) < 0);
        check(n.getAndIncrement() == 1 && n.getAndDecrement() == 2 && n.decrementAndGet() == 0);
        check(n.addAndGet(5) == 5 && n.getAndAdd(1) == 5 && n.intValue() == 6);
        check(!n.compareAndSet(5, 0) && n.compareAndSet(6, 1) && n.updateAndGet(x -> x * 3) == 3);
        check(n.getAndUpdate(x -> 4) == 3 && n.accumulateAndGet(9, Math::max) == 9);
        AtomicLong big = new AtomicLong();
        big.set(1L << 40);
        check(big.incrementAndGet() == (1L << 40) + 1 && big.getAndAccumulate(1, (a, b) -> b) > 1);
        AtomicBoolean flag = new AtomicBoolean();
        check(flag.compareAndSet(false, true) && flag.getAndSet(false) && !flag.get());
        AtomicReference<Object> latest = new AtomicReference<>();
        check(latest.compareAndSet(null, n) && !latest.compareAndSet(big, null));
        check(latest.getAndUpdate(old -> flag) == n && latest.get() == flag);
    }

    private void lists() {
        List<Integer> list = new ArrayList<>(1);
        check(list.isEmpty() && list.add(300) && list.add(null) && list.set(1, 2) == null);
        list.add(0, 1);
        int sum = 0;
        for (int item : list) {
            sum += item;
        }
        list.forEach(item -> zero *= item);
        check(sum == 303 && list.indexOf(300) == 1 && list.remove((Object) 300));
        check(list.remove(0) == 1 && list.get(0) == 2 && !list.contains(1) && list.size() == 1);
        list.clear();
        check(thrown(() -> list.get(0)) instanceof IndexOutOfBoundsException);
    }

    private static void maps() {
        Map<Character, Integer> map = new HashMap<>();
        check(map.isEmpty() && map.put('H', 1) == null && map.put('H', 2) == 1);
        check(map.putIfAbsent('H', 3) == 2 && map.putIfAbsent('O', 3) == null && map.size() == 2);
        check(map.merge('H', 5, Integer::sum) == 7 && map.merge('C', 5, Integer::sum) == 5);
        check(map.merge('C', 5, (a, b) -> null) == null && !map.containsKey('C'));
        check(map.remove('H') == 7 && map.getOrDefault('H', 9) == 9 && map.get('O') == 3);
        map.clear();
        int sum = 0;
        for (int n : List.of(1, 2, 3)) {
            sum += n;
        }
        check(map.get('O') == null && sum == 6 && Arrays.asList("a", null).get(1) == null);
    }

    private static void strings() {
        String same = "lock";
        synchronized ("lock") {
            check(thrown(() -> same.notify()) == null && thrown(() -> same.wait(1)) == null);
        }
        check(thrown(() -> same.notify()) instanceof IllegalMonitorStateException);
    }

    private static void deque(Deque<String> deque) {
        check(deque.poll() == null && deque.peek() == null && deque.pollLast() == null);
        check(thrown(deque::remove) instanceof NoSuchElementException);
        check(thrown(deque::element) instanceof NoSuchElementException);
        deque.push("b");
        deque.addLast("c");
        check(deque.offerFirst("a") && deque.offerLast("d") && deque.offer("e"));
        check(deque.getFirst() == "a" && deque.getLast() == "e" && deque.peekLast() == "e");
        check(deque.pop() == "a" && deque.removeLast() == "e" && deque.removeFirst() == "b");
        check(deque.pollFirst() == "c" && deque.peekFirst() == "d");
        check((thrown(() -> deque.add(null)) == null) == deque instanceof LinkedList);
    }

    private static void bounded(BlockingQueue<String> queue) throws Exception {
        queue.put("a");
        check(!queue.offer("b") && !queue.offer("b", 1, MS) && queue.remainingCapacity() == 0);
        check(thrown(() -> queue.add("b")) instanceof IllegalStateException);
        check(queue.take() == "a" && queue.poll(1, MS) == null);
    }

    private void queues() throws Exception {
        deque(new LinkedList<>());
        deque(new ArrayDeque<>());
        deque(new ConcurrentLinkedDeque<>());
        deque(new LinkedBlockingDeque<>());
        bounded(new ArrayBlockingQueue<>(1, true));
        bounded(new LinkedBlockingQueue<>(1));
        bounded(new LinkedBlockingDeque<>(1));
    }

    private void threads() throws Exception {
        SynchronousQueue<Integer> handed = new SynchronousQueue<>();
        Thread thread = new Thread("other") {
            @Override
            public void run() {
                check(thrown(() -> shared = handed.take()) == null);
            }
        };
        thread.join();
        thread.start();
        handed.put(9);
        thread.join();
        check(shared == 9 && thrown(thread::start) instanceof IllegalThreadStateException);
        Thread.yield();
        Thread.sleep(new Random().nextInt(2));
        MS.sleep(System.nanoTime() & 1);
        check(!Thread.interrupted() && !Thread.currentThread().isInterrupted());
    }

    private static Thread daemon(Runnable body) {
        Thread thread = new Thread(body);
        thread.setDaemon(true);
        return thread;
    }

    private void tasks() throws Exception {
        CompletableFuture<String> promise = new CompletableFuture<>();
        check(!promise.isDone() && thrown(() -> promise.get(1, MS)) instanceof TimeoutException);
        check(promise.complete("a") && !promise.complete("b") && promise.join() == "a");
        List<String> ran = new ArrayList<>(List.of("a"));
        FutureTask<String> once = new FutureTask<>(() -> ran.add("b"), "done");
        once.run();
        once.run();
        check(once.get(1, MS) == "done" && new ArrayDeque<>(ran).size() == 2);
        ExecutorService single = Executors.newSingleThreadExecutor(Conformance::daemon);
        single.execute(() -> ran.add("c"));
        check(single.submit(() -> new LinkedList<>(ran).getLast()).get() == "c");
        Future<Integer> failed = Executors.newCachedThreadPool(Conformance::daemon)
            .submit(() -> 1 / zero);
        Throwable wrapped = thrown(failed::get);
        check(wrapped instanceof ExecutionException);
        check(wrapped.getCause() instanceof ArithmeticException);
        LockSupport.parkNanos(1);
    }
}
