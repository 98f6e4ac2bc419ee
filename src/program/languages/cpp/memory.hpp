/* Smart pointers. libstdc++'s header brings in its own streams and atomics. */
#pragma once

#include <bits/allocator.h>

#include "atomic.hpp"

namespace std
{

template <class T> struct default_delete {
    default_delete() = default;
    template <class U> default_delete(const default_delete<U> &) {}
    void operator()(remove_extent_t<T> *pointer) const
    {
        if constexpr (is_array_v<T>)
            delete[] pointer;
        else
            delete pointer;
    }
};

template <class T> struct __pointer_like {
    using element_type = T;
    T *__pointer = nullptr;

    T *get() const noexcept { return __pointer; }
    T *operator->() const noexcept { return __pointer; }
    add_lvalue_reference_t<T> operator*() const { return *__pointer; }
    add_lvalue_reference_t<T> operator[](size_t index) const { return __pointer[index]; }
    explicit operator bool() const noexcept { return __pointer != nullptr; }
    bool operator==(const __pointer_like &other) const { return __pointer == other.__pointer; }
    bool operator==(nullptr_t) const { return !__pointer; }
};

template <class T, class Deleter = default_delete<T>>
class unique_ptr : public __pointer_like<remove_extent_t<T>>
{
    [[no_unique_address]] Deleter _M_deleter;

  public:
    using pointer = remove_extent_t<T> *;

    constexpr unique_ptr(nullptr_t = nullptr) noexcept {}
    explicit unique_ptr(pointer owned, Deleter deleter = Deleter()) : _M_deleter(deleter)
    {
        this->__pointer = owned;
    }
    template <class U, class D>
    requires is_convertible_v<U *, T *> unique_ptr(unique_ptr<U, D> &&other)
    noexcept : unique_ptr(other.release(), other.get_deleter()) {}
    unique_ptr(unique_ptr &&other) noexcept : unique_ptr(other.release(), other._M_deleter) {}
    ~unique_ptr() { reset(); }
    unique_ptr &operator=(unique_ptr &&other) noexcept
    {
        reset(other.release());
        _M_deleter = other._M_deleter;
        return *this;
    }
    Deleter &get_deleter() noexcept { return _M_deleter; }
    pointer release() noexcept { return std::exchange(this->__pointer, nullptr); }
    void reset(pointer fresh = nullptr) noexcept
    {
        if (const pointer old = std::exchange(this->__pointer, fresh))
            _M_deleter(old);
    }
    void swap(unique_ptr &other) noexcept { std::swap(*this, other); }
};

template <class T> unique_ptr<T> make_unique(auto &&...arguments)
{
    if constexpr (is_array_v<T>)
        return unique_ptr<T>(new remove_extent_t<T>[(size_t(arguments), ...)]());
    else
        return unique_ptr<T>(new T(__FORWARD(arguments)...));
}

/* All its shared_ptrs together count as one weak owner, so the last owner of any kind frees it. */
struct __owners {
    __atomic_cell<int> _M_strong = 1, _M_weak = 1;

    /* For an update, seq_cst orders no more accesses than libstdc++'s acq_rel does. */
    static int __add(__atomic_cell<int> &count, int by)
    {
        return __atomic_fetch_add(&count.__value, by, __ATOMIC_SEQ_CST) + by;
    }
    virtual void __dispose() = 0;
    virtual ~__owners() = default;
    void __leave_weakly()
    {
        if (__add(_M_weak, -1) == 0)
            delete this;
    }
    void __leave()
    {
        if (__add(_M_strong, -1) > 0)
            return;
        __dispose();
        __leave_weakly();
    }
};

template <class T, class Deleter> struct __owners_of : __owners {
    T *_M_object;
    Deleter _M_deleter;
    __owners_of(T *object, Deleter deleter) : _M_object(object), _M_deleter(deleter) {}
    void __dispose() override { _M_deleter(_M_object); }
};

template <class T> struct shared_ptr : __pointer_like<T> {
    __owners *_M_owners = nullptr;

    void __share(T *object, __owners *owners)
    {
        this->__pointer = object;
        if ((_M_owners = owners))
            __owners::__add(owners->_M_strong, 1);
    }

    constexpr shared_ptr(nullptr_t = nullptr) noexcept {}
    template <class U, class Deleter = default_delete<U>>
    explicit shared_ptr(U *owned, Deleter deleter = Deleter())
        : __pointer_like<T>{ owned }, _M_owners(new __owners_of<U, Deleter>(owned, deleter))
    {
    }
    template <class U, class D>
    shared_ptr(unique_ptr<U, D> &&other) : shared_ptr(other.release(), other.get_deleter())
    {
    }
    shared_ptr(const shared_ptr &other) noexcept { __share(other.__pointer, other._M_owners); }
    template <class U>
    requires is_convertible_v<U *, T *> shared_ptr(const shared_ptr<U> &other)
    noexcept { __share(other.__pointer, other._M_owners); }
    shared_ptr(shared_ptr &&other) noexcept { swap(other); }
    ~shared_ptr()
    {
        if (__owners *const owners = std::exchange(_M_owners, nullptr))
            owners->__leave();
        this->__pointer = nullptr;
    }
    shared_ptr &operator=(shared_ptr other) noexcept { return swap(other), *this; }
    void swap(shared_ptr &other) noexcept
    {
        std::swap(this->__pointer, other.__pointer);
        std::swap(_M_owners, other._M_owners);
    }
    void reset(auto... owned) { shared_ptr(owned...).swap(*this); }
    long use_count() const noexcept
    {
        return _M_owners ? _M_owners->_M_strong.load(memory_order_relaxed) : 0;
    }
};

template <class T> shared_ptr<T> make_shared(auto &&...arguments)
{
    return shared_ptr<T>(new T(__FORWARD(arguments)...));
}

template <class T> class weak_ptr
{
    T *_M_object = nullptr;
    __owners *_M_owners = nullptr;

    weak_ptr(T *object, __owners *owners) : _M_object(object), _M_owners(owners)
    {
        if (owners)
            __owners::__add(owners->_M_weak, 1);
    }

  public:
    weak_ptr() = default;
    weak_ptr(const shared_ptr<T> &owner) : weak_ptr(owner.__pointer, owner._M_owners) {}
    weak_ptr(const weak_ptr &other) : weak_ptr(other._M_object, other._M_owners) {}
    ~weak_ptr()
    {
        if (_M_owners)
            _M_owners->__leave_weakly();
    }
    weak_ptr &operator=(weak_ptr other)
    {
        std::swap(_M_object, other._M_object);
        std::swap(_M_owners, other._M_owners);
        return *this;
    }
    void reset() { *this = weak_ptr(); }
    bool expired() const { return !_M_owners || !_M_owners->_M_strong.load(memory_order_relaxed); }
    shared_ptr<T> lock() const
    {
        shared_ptr<T> owner;
        int count = _M_owners ? _M_owners->_M_strong.load(memory_order_relaxed) : 0;
        while (count && !_M_owners->_M_strong.compare_exchange_strong(count, count + 1))
            continue;
        if (count)
            owner.__pointer = _M_object, owner._M_owners = _M_owners;
        return owner;
    }
};

} // namespace std
