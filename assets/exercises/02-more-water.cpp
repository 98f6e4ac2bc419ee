/* Exercise 2: more water
 *
 * Gates and a barrier again. This should go on making water for as long as
 * atoms arrive.
 *
 * Wanted: every three releases in a row are two hydrogens and one oxygen, one
 * molecule ends before the next begins, and nobody is stuck who could bond.
 * Each atom is a thread. They arrive in any order and run at any speed. */
#include <barrier>
#include <functional>
#include <semaphore>

class H2O {
    std::counting_semaphore<> h_gate{ 2 };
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
    }
};
