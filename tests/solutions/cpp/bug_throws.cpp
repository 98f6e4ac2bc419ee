/* An exception that nothing catches. */
/* expect: fail; broken: crash; from: 1; says: nothing catches, at line 15 */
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
        if (++count == 2)
            throw runtime_error("full");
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
