/* Both hydrogens empty the string at once. */
/* expect: fail; broken: race; from: 1; says: line 10 both use log with */
class H2O {
    string log;

  public:
    void hydrogen(function<void()> releaseHydrogen)
    {
        releaseHydrogen();
        log.clear();
    }

    void oxygen(function<void()> releaseOxygen) { releaseOxygen(); }
};
