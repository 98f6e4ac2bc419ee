/* It does not check that there is an oxygen. */
/* expect: fail; broken: crash; from: 1; says: at line 12: it is empty */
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
        if (hs.size() < 2)
            return;
        take(hs), take(hs), take(os);
    }

  public:
    void hydrogen(function<void()> releaseHydrogen) { arrive(hs, releaseHydrogen); }
    void oxygen(function<void()> releaseOxygen) { arrive(os, releaseOxygen); }
};
