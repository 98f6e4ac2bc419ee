/* Each hydrogen waits on a future of its own, while an oxygen releases it. */
/* expect: pass; broken: own-release; molecules: 3; says: "states": ?[0-9]{1,4}[^0-9] */
class H2O {
    mutex mtx, one_oxygen;
    counting_semaphore<> queued{ 0 };
    queue<pair<function<void()>, promise<void>>> waiting;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        unique_lock<mutex> lock(mtx);
        waiting.emplace(releaseHydrogen, promise<void>());
        future<void> released = waiting.back().second.get_future();
        lock.unlock();
        queued.release();
        released.get();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        lock_guard<mutex> turn(one_oxygen);
        queued.acquire();
        queued.acquire();
        lock_guard<mutex> lock(mtx);
        for (int i = 0; i < 2; i++) {
            waiting.front().first();
            waiting.front().second.set_value();
            waiting.pop();
        }
        releaseOxygen();
    }
};
