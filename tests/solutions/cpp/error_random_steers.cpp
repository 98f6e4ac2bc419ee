/* A random number decides what happens. */
/* expect: error; says: :12: uses a random number */
class H2O {
    mutex mtx;
    condition_variable cv;
    int count = 0;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait(lock, [this] { return count < 2; });
        releaseHydrogen();
        count += rand() % 2;
        cv.notify_all();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait(lock, [this] { return count == 2; });
        releaseOxygen();
        count = 0;
        cv.notify_all();
    }
};
