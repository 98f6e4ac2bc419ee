/* Exercise 1: gates
 *
 * An atom takes a permit at its gate, and waits at the barrier for two others.
 * The number in braces is how many permits a gate starts with. Change one line.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <barrier>
#include <functional>
#include <semaphore>

class H2O {
    std::counting_semaphore<> h_gate{ 3 };
    std::counting_semaphore<> o_gate{ 1 };
    std::barrier<> meet{ 3 };

  public:
    void hydrogen(std::function<void()> releaseHydrogen)
    {
        h_gate.acquire();
        meet.arrive_and_wait();
        releaseHydrogen();
        h_gate.release();
    }

    void oxygen(std::function<void()> releaseOxygen)
    {
        o_gate.acquire();
        meet.arrive_and_wait();
        releaseOxygen();
        o_gate.release();
    }
};
