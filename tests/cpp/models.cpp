/* Every modelled call, with the result that it must give. The same assertions run in h2oviz, as a
 * solution's constructor, and on the real library, from main(). */
#include <algorithm>
#include <array>
#include <atomic>
#include <barrier>
#include <cassert>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <iostream>
#include <latch>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <queue>
#include <semaphore>
#include <set>
#include <shared_mutex>
#include <sstream>
#include <stack>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>
using namespace std;

static int twice(int n) { return 2 * n; }

static void functions()
{
    function<int(int)> f;
    assert(!f && f == nullptr);
    f = twice;
    assert(f(2) == 4);
    array<long, 5> big{ 1, 2, 3, 4, 5 };
    f = [big](int i) mutable { return int(++big[i]); };
    auto copy = f;
    assert(f(4) == 6 && f(4) == 7 && copy(4) == 6);
    auto moved = std::move(copy);
    f.swap(moved);
    assert(f(4) == 7 && moved(4) == 8);
    int n = 1;
    function<void()> add = bind([](int &to, int by) { to += by; }, ref(n), 2);
    add();
    add = nullptr;
    assert(n == 3 && !add && invoke(twice, n) == 6);
}

static void elsewhere(function<void()> check) { thread(check).join(); }

static void mutexes()
{
    mutex a, b;
    recursive_timed_mutex again;
    timed_mutex timed;
    shared_timed_mutex shared;
    {
        scoped_lock both(a, b);
        lock_guard first(again), second(again);
        unique_lock held(timed, 1s);
        shared_lock reading(shared);
        elsewhere([&] {
            assert(try_lock(a, b) == 0 && !again.try_lock_for(1us) && !timed.try_lock_for(1us));
            assert(!shared.try_lock() && !shared.try_lock_for(1us));
            assert(shared_lock(shared, try_to_lock) && shared_lock(shared, 1s));
        });
        unique_lock next = std::move(held);
        assert(!held && next.owns_lock() && next.mutex() == &timed);
    }
    unique_lock later(a, defer_lock);
    lock(later, b);
    lock_guard adopted(b, adopt_lock);
    later.release()->unlock();
    assert(!later && unique_lock(a, try_to_lock) && unique_lock(shared, try_to_lock));

    once_flag once;
    int calls = 0;
    for (int i = 1; i < 3; i++) {
        call_once(once, [&](int by) { calls += by; }, i);
        static int first = i;
        assert(calls == 1 && first == 1);
    }
}

static void conditions()
{
    mutex m;
    condition_variable cv;
    condition_variable_any any;
    int stage = 0;
    unique_lock guard(m);
    assert(!cv.wait_for(guard, 1us, [] { return false; }) && guard.owns_lock());
    assert(any.wait_until(guard, chrono::steady_clock::now(), [] { return true; }));
    jthread other([&] {
        unique_lock own(m);
        stage = 1;
        cv.notify_one();
        any.wait(own, [&] { return stage == 2; });
    });
    cv.wait(guard, [&] { return stage == 1; });
    stage = 2;
    any.notify_all();
    guard.unlock();
    assert(other.get_id() != this_thread::get_id());
}

static void counting()
{
    counting_semaphore<3> permits(1);
    permits.release(2);
    permits.acquire();
    assert(permits.try_acquire() && permits.try_acquire_for(1s) && !permits.try_acquire());
    assert(!permits.try_acquire_for(1us) && binary_semaphore::max() >= 1);

    int phases = 0;
    latch ready(3);
    barrier meet(2, [&]() noexcept { phases++; });
    ready.count_down();
    assert(!ready.try_wait());
    thread other([&] {
        ready.arrive_and_wait();
        meet.arrive_and_wait();
        meet.arrive_and_drop();
    });
    ready.arrive_and_wait();
    meet.wait(meet.arrive());
    meet.arrive_and_wait();
    other.join();
    meet.arrive_and_wait();
    assert(phases == 3 && !other.joinable());

    promise<int> answer;
    future<int> result = answer.get_future();
    assert(result.wait_for(1us) == future_status::timeout);
    answer.set_value(7);
    assert(result.get() == 7 && !result.valid());

    const auto token = make_shared<int>(1);
    promise<shared_ptr<int>>().set_value(token);
    assert(token.use_count() == 1);
}

static void atomics()
{
    atomic<int> n{ 5 };
    int expected = 0, items[3];
    assert(n++ == 5 && --n == 5 && (n += 3) == 8 && n.fetch_sub(9) == 8 && n.exchange(6) == -1);
    assert((n &= 3) == 2 && (n |= 4) == 6 && (n ^= 1) == 7 && atomic_load(&n) == 7);
    assert(!n.compare_exchange_strong(expected, 1) && expected == 7);
    while (!n.compare_exchange_weak(expected, 1))
        continue;
    atomic<int *> pointer{ items };
    assert(n == 1 && (pointer += 2) == items + 2 && pointer.load() == items + 2);
    atomic_flag flag = ATOMIC_FLAG_INIT;
    assert(!flag.test_and_set() && flag.test());
    jthread other([&] { flag.clear(), flag.notify_one(); });
    flag.wait(true);
    assert(!flag.test() && 2 * 1s + 5ms == 2005ms && chrono::duration_cast<chrono::seconds>(1999ms) == 1s);
}

static void pointers()
{
    struct Base {
        int &alive;
        explicit Base(int &count) : alive(count) { alive++; }
        virtual ~Base() { alive--; }
    };
    struct Derived : Base {
        using Base::Base;
    };
    int alive = 0;
    unique_ptr<Base> only = make_unique<Derived>(alive);
    shared_ptr<Base> first = std::move(only), second = first;
    weak_ptr<Base> weak = first;
    assert(!only && alive == 1 && first.use_count() == 2 && weak.lock() == second);
    first.reset();
    second = make_shared<Derived>(alive);
    assert(alive == 1 && weak.expired() && !weak.lock() && make_unique<int[]>(2)[1] == 0);
}

static void containers()
{
    vector<int> v{ 3, 1, 2 };
    v.push_back(0);
    sort(v.begin(), v.end());
    deque<int> d(v.begin(), v.end());
    d.pop_front();
    list<int> l(d.begin(), d.end()), other{ 9 };
    l.remove(2);
    l.swap(other);
    assert(other == list<int>({ 1, 3 }) && l.back() == 9 && stack<int>(d).top() == 3);
    assert(priority_queue<int>(v.begin(), v.end()).top() == 3 && queue<int>(d).front() == 1);

    set<int> s{ 4, 2, 6, 1, 3, 5, 7 };
    for (int gone : { 4, 1, 6 })
        s.erase(gone);
    assert(vector<int>(s.begin(), s.end()) == vector<int>({ 2, 3, 5, 7 }) && *s.rbegin() == 7);
    map<char, int> m;
    unordered_map<string, int> u;
    m['H'] += 2, m['O']++, u["H"] += 2, u["O"]++, u.erase("O");
    assert(m.begin()->second == 2 && m.size() == 2 && u.at("H") == 2 && !u.count("O"));

    ostringstream out;
    out << "H" << 2 << 'O' << string(" is water, at length ") << 1.5 << endl;
    assert(out.str() + to_string(-3) == "H2O is water, at length 1.5\n-3");
    cout << out.str() << this_thread::get_id() << flush;
}

class H2O {
  public:
    H2O() { functions(), mutexes(), conditions(), counting(), atomics(), pointers(), containers(); }
    void hydrogen(function<void()> release) { release(); }
    void oxygen(function<void()> release) { release(); }
};

int main() { H2O water; }
