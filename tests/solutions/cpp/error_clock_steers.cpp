/* So does the time. */
/* expect: error; says: :1[24]: uses a random number, a time */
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
        count += chrono::steady_clock::now() < chrono::steady_clock::now() + 1s;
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
