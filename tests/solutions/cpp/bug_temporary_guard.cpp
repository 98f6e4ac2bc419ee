/* A guard with no name is gone at once. */
/* expect: fail; broken: race; from: 1 */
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
        lock_guard<mutex>{ mtx };
        at.push(move(release));
        if (hs.size() < 2 || os.empty())
            return;
        take(hs), take(hs), take(os);
    }

  public:
    void hydrogen(function<void()> releaseHydrogen) { arrive(hs, releaseHydrogen); }
    void oxygen(function<void()> releaseOxygen) { arrive(os, releaseOxygen); }
};
