package h2oviz.library;

import java.util.function.BiFunction;

/** A call is one plain access. Nothing iterates over one, since its order is not promised. */
class HashMapModel {
    private final Object keys = Natives.vector();
    private final Object values = Natives.vector();

    HashMapModel() { }

    HashMapModel(int capacity) { }

    private void begin(boolean writes) {
        if (writes) {
            Natives.write(keys);
        } else {
            Natives.read(keys);
        }
    }

    /** Makes the call's access. The result is the size if there is no such key. */
    private int find(Object key, boolean writes) {
        if (Support.is("instance", key) && !(key instanceof BoxModel || key instanceof EnumModel)) {
            throw Natives.refuse("uses a key that is not a box, a string or an enum");
        }
        begin(writes);
        int index = 0;
        while (has(index) && !Support.equal(key, Natives.at(keys, index))) {
            index++;
        }
        return index;
    }

    private boolean has(int index) {
        return index < Natives.length(keys);
    }

    private Object at(int index, Object otherwise) {
        return has(index) ? Natives.at(values, index) : otherwise;
    }

    private Object store(int index, Object key, Object value) {
        Object old = at(index, null);
        if (has(index)) {
            Natives.put(values, index, value);
        } else {
            Natives.insert(values, index, value);
            Natives.insert(keys, index, key);
        }
        return old;
    }

    Object get(Object key) { return at(find(key, false), null); }
    Object getOrDefault(Object key, Object otherwise) { return at(find(key, false), otherwise); }
    boolean containsKey(Object key) { return has(find(key, false)); }
    Object put(Object key, Object value) { return store(find(key, true), key, value); }
    boolean isEmpty() { return size() == 0; }

    Object putIfAbsent(Object key, Object value) {
        int index = find(key, true);
        return at(index, null) == null ? store(index, key, value) : at(index, null);
    }

    Object merge(Object key, Object value, BiFunction<Object, Object, Object> join) {
        Support.nonNull(value);
        Object old = get(key);
        Object merged = old == null ? value : join.apply(old, value);
        if (merged == null) {
            remove(key);
        } else {
            put(key, merged);
        }
        return merged;
    }

    Object remove(Object key) {
        int index = find(key, true);
        if (!has(index)) {
            return null;
        }
        Natives.remove(keys, index);
        return Natives.remove(values, index);
    }

    int size() {
        begin(false);
        return Natives.length(keys);
    }

    void clear() {
        begin(true);
        while (has(0)) {
            Natives.remove(keys, 0);
            Natives.remove(values, 0);
        }
    }

    @Override
    public boolean equals(Object other) {
        throw Natives.refuse("compares maps");
    }
}
