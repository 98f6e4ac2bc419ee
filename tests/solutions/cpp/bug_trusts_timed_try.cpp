/* try_lock_for() may fail even though nobody holds the mutex, and as an atom's first step. */
/* expect: fail; broken: progress; from: 1 */
class H2O {
    counting_semaphore<2> seats{ 2 }, done{ 0 };
    timed_mutex turn;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        seats.acquire();
        releaseHydrogen();
        done.release();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        unique_lock<timed_mutex> lock(turn, chrono::seconds(1));
        if (!lock)
            return;
        done.acquire();
        done.acquire();
        releaseOxygen();
        seats.release(2);
    }
};
