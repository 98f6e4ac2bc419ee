/* A wait that runs out is taken for permission. */
/* expect: fail; broken: composition; from: 2 */
class H2O {
    mutex mtx;
    condition_variable cv;
    int count = 0;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait_for(lock, 1s, [this] { return count < 2; });
        releaseHydrogen();
        count++;
        cv.notify_all();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait_for(lock, 1s, [this] { return count == 2; });
        releaseOxygen();
        count = 0;
        cv.notify_all();
    }
};
