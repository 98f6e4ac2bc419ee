/* notify_one() may wake the wrong kind of atom. */
/* expect: fail; broken: progress; from: 2 */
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
        count++;
        cv.notify_one();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        unique_lock<mutex> lock(mtx);
        cv.wait(lock, [this] { return count == 2; });
        releaseOxygen();
        count = 0;
        cv.notify_one();
    }
};
