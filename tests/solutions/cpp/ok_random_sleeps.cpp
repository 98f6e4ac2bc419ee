/* Random numbers pass through variables, calls and casts, but only to sleeps and output. */
/* expect: pass; broken: quorum, spin */
static double fraction() { return (double)rand() / RAND_MAX; }

static int jitter()
{
    thread_local mt19937 generator{ random_device{}() };
    return uniform_int_distribution<int>(1, 5)(generator);
}

static void nap(int millis)
{
    unsigned long micros = millis * 1000;
    printf("%lu %s\n", micros, "us");
    usleep(micros);
}

class H2O {
    counting_semaphore<2> seats{ 2 }, done{ 0 };
    mutex leader;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        int d = rand() % 9;
        this_thread::sleep_for(chrono::milliseconds(d + jitter()));
        while (!seats.try_acquire())
            this_thread::yield();
        releaseHydrogen();
        done.release();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        nap(static_cast<int>(fraction() * 10));
        lock_guard<mutex> lock(leader);
        for (int d = 0; d < 2; d++)
            done.acquire();
        releaseOxygen();
        seats.release(2);
    }
};
