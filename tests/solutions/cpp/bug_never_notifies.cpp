/* A store alone does not wake a thread that waits on an atomic. */
/* expect: fail; broken: progress; from: 1 */
class H2O {
    atomic<bool> has_oxygen;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        has_oxygen.wait(false);
        releaseHydrogen();
    }

    void oxygen(function<void()> releaseOxygen)
    {
        releaseOxygen();
        has_oxygen = true;
    }
};
