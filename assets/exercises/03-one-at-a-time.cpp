/* Exercise 3: one at a time
 *
 * Gates and a barrier once more. A release takes time, and other threads run
 * meanwhile.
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
        h_gate.release();
        releaseHydrogen();
    }

    void oxygen(std::function<void()> releaseOxygen)
    {
        o_gate.acquire();
        meet.arrive_and_wait();
        releaseOxygen();
        o_gate.release();
    }
};
