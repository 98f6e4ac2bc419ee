/* try_acquire() may fail even though there is a permit. */
/* expect: fail; broken: progress; from: 1 */
class H2O {
    counting_semaphore<2> seats{ 2 };
    binary_semaphore one_done{ 0 }, both_done{ 0 };
    mutex mtx;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        seats.acquire();
        releaseHydrogen();
        lock_guard<mutex> lock(mtx);
        (one_done.try_acquire() ? both_done : one_done).release();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        both_done.acquire();
        releaseOxygen();
        seats.release(2);
    }
};
