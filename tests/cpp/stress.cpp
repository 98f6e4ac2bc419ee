/* Runs a sample that verify passes on the real library. No molecule may be malformed or overlap the
 * next, and the caller's time limit catches a hang. */
#include <bits/stdc++.h>
using namespace std;

namespace lab {
class Water;
}
class H2O;

#define main unused_main
#include SAMPLE
#undef main

template <class Solution> static void stress()
{
    mt19937 generator(1);
    for (int round = 0; round < 200; round++) {
        string arrivals = "HHOHHOHHOHHO", begun;
        shuffle(arrivals.begin(), arrivals.end(), generator);
        Solution solution;
        mutex lock;
        size_t ended = 0;
        const auto release = [&](char atom) {
            unique_lock guard(lock);
            assert(ended >= begun.size() / 3 * 3);
            begun += atom;
            guard.unlock();
            this_thread::yield();
            guard.lock();
            ended++;
        };
        vector<jthread> atoms;
        for (char atom : arrivals)
            atoms.emplace_back([&, atom] {
                const function<void()> own = bind(release, atom);
                atom == 'H' ? solution.hydrogen(own) : solution.oxygen(own);
            });
        atoms.clear();
        assert(begun.size() == arrivals.size());
        for (auto at = begun.begin(); at != begun.end(); at += 3)
            assert(count(at, at + 3, 'O') == 1);
    }
}

template <class T> concept complete = requires { sizeof(T); };

int main() { stress<conditional_t<complete<H2O>, H2O, lab::Water>>(); }
