/* The next atoms may reach the barrier while its completion is running. */
/* expect: fail; broken: crash; from: 2; says: completion is running.* line 15 */
class H2O {
    counting_semaphore<> h{ 2 }, o{ 1 };
    barrier<function<void()>> done{ 3, [this] {
                                       h.release(2);
                                       o.release();
                                   } };

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        h.acquire();
        releaseHydrogen();
        done.arrive_and_wait();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        o.acquire();
        releaseOxygen();
        done.arrive_and_wait();
    }
};
