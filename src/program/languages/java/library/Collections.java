package h2oviz.library;

import java.util.Collection;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Every list and queue. As it stands it is not thread-safe: a call is one plain access. */
class Sequence {
    final Object items = Natives.vector();

    /** Each operation is between these two. */
    void begin(boolean writes) {
        if (writes) {
            Natives.write(items);
        } else {
            Natives.read(items);
        }
    }

    void end(boolean changed) { }

    boolean allowsNull() {
        return false;
    }

    final int count() {
        return Natives.length(items);
    }

    boolean insert(Object item, boolean first, int mode) {
        Object checked = allowsNull() ? item : Support.nonNull(item);
        begin(true);
        Natives.insert(items, first ? 0 : count(), checked);
        end(true);
        return true;
    }

    /** An item from one end. If there is none: null, or an exception if one is required. */
    final Object fetch(boolean first, boolean removes, boolean required) {
        begin(removes);
        boolean empty = count() == 0;
        int index = first ? 0 : count() - 1;
        Object item = empty ? null
            : removes ? Natives.remove(items, index) : Natives.at(items, index);
        end(removes && !empty);
        if (empty && required) {
            throw new NoSuchElementException();
        }
        return item;
    }

    private int find(Object item, boolean removes) {
        begin(removes);
        int index = 0;
        while (index < count() && !Support.equal(item, Natives.at(items, index))) {
            index++;
        }
        boolean found = index < count();
        if (found && removes) {
            Natives.remove(items, index);
        }
        end(found && removes);
        return found ? index : -1;
    }

    int size() {
        begin(false);
        int size = count();
        end(false);
        return size;
    }

    void clear() {
        begin(true);
        while (count() > 0) {
            Natives.remove(items, count() - 1);
        }
        end(true);
    }

    boolean add(Object item) {
        if (!insert(item, false, Natives.TRY)) {
            throw new IllegalStateException("Queue full");
        }
        return true;
    }

    boolean isEmpty() { return size() == 0; }
    boolean contains(Object item) { return find(item, false) >= 0; }
    int indexOf(Object item) { return find(item, false); }
    boolean remove(Object item) { return find(item, true) >= 0; }
    boolean offer(Object item) { return insert(item, false, Natives.TRY); }
    boolean offerLast(Object item) { return insert(item, false, Natives.TRY); }
    boolean offerFirst(Object item) { return insert(item, true, Natives.TRY); }
    void addLast(Object item) { add(item); }
    void push(Object item) { addFirst(item); }
    Object poll() { return fetch(true, true, false); }
    Object pollFirst() { return fetch(true, true, false); }
    Object pollLast() { return fetch(false, true, false); }
    Object remove() { return fetch(true, true, true); }
    Object pop() { return fetch(true, true, true); }
    Object removeFirst() { return fetch(true, true, true); }
    Object removeLast() { return fetch(false, true, true); }
    Object peek() { return fetch(true, false, false); }
    Object peekFirst() { return fetch(true, false, false); }
    Object peekLast() { return fetch(false, false, false); }
    Object element() { return fetch(true, false, true); }
    Object getFirst() { return fetch(true, false, true); }
    Object getLast() { return fetch(false, false, true); }

    void addFirst(Object item) {
        if (!insert(item, true, Natives.TRY)) {
            throw new IllegalStateException("Deque full");
        }
    }

    @Override
    public String toString() {
        size();
        return Natives.opaqueText();
    }
}

/** One that can be iterated, and that must not change meanwhile. */
class PlainSequence extends Sequence {
    /** Stands for the contents as they are. It is made for an iterator and dropped at a change. */
    private Object version;

    @Override
    void end(boolean changed) {
        version = changed ? null : version;
    }

    boolean addAll(Collection<?> others) {
        boolean changed = false;
        if (Natives.same(others, this)) {
            throw Natives.refuse("adds a collection to itself");
        }
        for (Object item : others) {
            changed |= add(item);
        }
        return changed;
    }

    Object iterator() {
        begin(false);
        version = version == null ? new Object() : version;
        return new Cursor(version);
    }

    void forEach(Consumer<Object> action) {
        for (Cursor cursor = (Cursor) iterator(); cursor.hasNext();) {
            action.accept(cursor.next());
        }
    }

    final class Cursor {
        private final Object expected;
        private int index;

        Cursor(Object expected) {
            this.expected = expected;
        }

        /** The JDK promises no more than to try to notice a change. */
        boolean hasNext() {
            begin(false);
            if (version != expected) {
                throw Natives.refuse("iterates over a collection that has changed");
            }
            return index < count();
        }

        Object next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            index++;
            return Natives.at(items, index - 1);
        }
    }
}

class ArrayDequeModel extends PlainSequence {
    ArrayDequeModel() { }

    ArrayDequeModel(int capacity) { }

    ArrayDequeModel(Collection<?> others) { addAll(others); }
}

class LinkedListModel extends Listing {
    LinkedListModel() { }

    LinkedListModel(Collection<?> others) { addAll(others); }
}

class ArrayListModel extends Listing {
    ArrayListModel() { }

    ArrayListModel(Collection<?> others) { addAll(others); }

    ArrayListModel(int capacity) {
        Support.require(capacity >= 0);
    }
}

class Listing extends PlainSequence {
    @Override
    boolean allowsNull() {
        return true;
    }

    private void reach(int index, boolean writes, int beyond) {
        begin(writes);
        if (index < 0 || index >= count() + beyond) {
            throw new IndexOutOfBoundsException();
        }
    }

    Object get(int index) {
        reach(index, false, 0);
        return Natives.at(items, index);
    }

    Object set(int index, Object item) {
        reach(index, true, 0);
        Object old = Natives.at(items, index);
        Natives.put(items, index, item);
        return old;
    }

    void add(int index, Object item) {
        reach(index, true, 1);
        Natives.insert(items, index, item);
        end(true);
    }

    Object remove(int index) {
        reach(index, true, 0);
        end(true);
        return Natives.remove(items, index);
    }

    @Override
    public boolean equals(Object other) {
        throw Natives.refuse("compares lists");
    }
}

/** What List.of() and Arrays.asList() give. Only the latter's set() could change it. */
final class FixedList extends Listing {
    FixedList(Object... values) {
        for (Object value : values) {
            Natives.insert(items, count(), value);
        }
    }

    @Override
    void begin(boolean writes) {
        if (writes) {
            throw Natives.refuse("changes a list from List.of() or Arrays.asList()");
        }
    }

    @Override
    Object iterator() {
        return new Cursor(null);
    }
}

final class ArraysModel {
    /** It is a view of the array, so it is right only for one that nobody else can change. */
    static Object asList(Object[] values) { return new FixedList(values); }
}

abstract class ListModel {
    static Object of(Object a) { return new FixedList(Support.nonNull(a)); }

    static Object of(Object a, Object b) {
        return new FixedList(Support.nonNull(a), Support.nonNull(b));
    }

    static Object of(Object a, Object b, Object c) {
        return new FixedList(Support.nonNull(a), Support.nonNull(b), Support.nonNull(c));
    }
}

/** Each call is one atomic step. */
class ConcurrentLinkedQueueModel extends Sequence {
    @Override
    void begin(boolean writes) {
        Natives.update(items);
    }
}

class ConcurrentLinkedDequeModel extends ConcurrentLinkedQueueModel { }

class BlockingSequence extends Sequence {
    private final Guarded guard = new Guarded();
    private final int capacity;

    BlockingSequence(int capacity) {
        Support.require(capacity > 0);
        this.capacity = capacity;
    }

    @Override
    void begin(boolean writes) {
        guard.enter();
    }

    @Override
    void end(boolean changed) {
        if (changed) {
            guard.wake();
        }
        guard.leave();
    }

    @Override
    boolean insert(Object item, boolean first, int mode) {
        Support.nonNull(item);
        begin(true);
        boolean inTime = true;
        while (count() == capacity && inTime) {
            inTime = guard.sleep(mode);
        }
        boolean fits = count() < capacity;
        if (fits) {
            Natives.insert(items, first ? 0 : count(), item);
        }
        end(fits);
        return fits;
    }

    private Object extract(boolean first, int mode) {
        begin(true);
        boolean inTime = true;
        while (count() == 0 && inTime) {
            inTime = guard.sleep(mode);
        }
        Object item = count() == 0 ? null : Natives.remove(items, first ? 0 : count() - 1);
        end(item != null);
        return item;
    }

    void put(Object item) { insert(item, false, Natives.BLOCK); }
    void putLast(Object item) { insert(item, false, Natives.BLOCK); }
    void putFirst(Object item) { insert(item, true, Natives.BLOCK); }
    Object take() { return extract(true, Natives.BLOCK); }
    Object takeFirst() { return extract(true, Natives.BLOCK); }
    Object takeLast() { return extract(false, Natives.BLOCK); }
    Object poll(long time, TimeUnit unit) { return extract(true, TimeUnitModel.timed(unit)); }
    int remainingCapacity() { return capacity - size(); }

    boolean offer(Object item, long time, TimeUnit unit) {
        return insert(item, false, TimeUnitModel.timed(unit));
    }
}

class ArrayBlockingQueueModel extends BlockingSequence {
    ArrayBlockingQueueModel(int capacity) { super(capacity); }
    ArrayBlockingQueueModel(int capacity, boolean fair) { super(capacity); }
}

class LinkedBlockingQueueModel extends BlockingSequence {
    LinkedBlockingQueueModel() { super(Integer.MAX_VALUE); }
    LinkedBlockingQueueModel(int capacity) { super(capacity); }
}

class LinkedBlockingDequeModel extends BlockingSequence {
    LinkedBlockingDequeModel() { super(Integer.MAX_VALUE); }
    LinkedBlockingDequeModel(int capacity) { super(capacity); }
}

/** One item is on offer at a time, and whoever put it waits until it is taken. */
class SynchronousQueueModel {
    private final Object offered = Natives.semaphore(0);
    private final Object taken = Natives.semaphore(0);
    private final Object turn = Natives.mutex(Natives.REENTRANT);
    private Object item;

    SynchronousQueueModel() { }

    SynchronousQueueModel(boolean fair) { }

    void put(Object given) {
        Support.nonNull(given);
        Natives.lock(turn, Natives.BLOCK);
        Natives.update(this);
        item = given;
        Natives.semPost(offered, 1);
        Natives.semWait(taken, 1, Natives.BLOCK);
        Natives.unlock(turn);
    }

    Object take() {
        Natives.semWait(offered, 1, Natives.BLOCK);
        Natives.update(this);
        Object given = item;
        item = null;
        Natives.semPost(taken, 1);
        return given;
    }
}
