/* The queues have no lock. */
/* expect: fail; broken: race; from: 1; says: at line 17 both use hs with */
#include <bits/stdc++.h>
using namespace std;

class H2O {
    queue<function<void()>> hs, os;

    static void take(queue<function<void()>> &from)
    {
        from.front()();
        from.pop();
    }

    void arrive(queue<function<void()>> &at, function<void()> release)
    {
        at.push(move(release));
        if (hs.size() < 2 || os.empty())
            return;
        take(hs), take(hs), take(os);
    }

  public:
    void hydrogen(function<void()> releaseHydrogen) { arrive(hs, releaseHydrogen); }
    void oxygen(function<void()> releaseOxygen) { arrive(os, releaseOxygen); }
};
