/* The last atom to arrive calls the stored releases. */
/* expect: pass; broken: own-release */
#include <bits/stdc++.h>
using namespace std;

class H2O {
    mutex mtx;
    queue<function<void()>> hs, os;

    static void take(queue<function<void()>> &from)
    {
        from.front()();
        from.pop();
    }

    void arrive(queue<function<void()>> &at, function<void()> release)
    {
        lock_guard<mutex> guard(mtx);
        at.push(move(release));
        if (hs.size() < 2 || os.empty())
            return;
        take(hs), take(hs), take(os);
    }

  public:
    void hydrogen(function<void()> releaseHydrogen) { arrive(hs, releaseHydrogen); }
    void oxygen(function<void()> releaseOxygen) { arrive(os, releaseOxygen); }
};
