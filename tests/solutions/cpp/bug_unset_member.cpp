/* The constructor forgets the counter. */
/* expect: fail; broken: crash; from: 1; says: never initialized .count. at line 13 */
class H2O {
    mutex mtx;
    condition_variable cv;
    int count;

  public:
    H2O() {}
    void hydrogen(function<void()> releaseHydrogen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait(lock, [this] { return count < 2; });
        releaseHydrogen();
        count++;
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
