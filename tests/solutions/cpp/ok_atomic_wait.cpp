/* Tickets, with the wait and notify of an atomic. */
/* expect: pass; broken: quorum; molecules: 1 */
class H2O {
    atomic<int> hydrogens = 0, oxygens = 0, done = 0;

    void pass(int molecule, auto &release)
    {
        for (int seen; (seen = done.load()) < 3 * molecule;)
            done.wait(seen);
        release();
        done++;
        done.notify_all();
    }

  public:
    void hydrogen(function<void()> releaseHydrogen) { pass(hydrogens++ / 2, releaseHydrogen); }
    void oxygen(function<void()> releaseOxygen) { pass(oxygens++, releaseOxygen); }
};
