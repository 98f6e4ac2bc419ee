/* Permits and a barrier. Its main uses what is not modelled, and is not run. */
/* expect: pass */
#include <barrier>
#include <fstream>
#include <functional>
#include <semaphore>

class H2O {
    std::counting_semaphore<2> h_sem{ 2 };
    std::binary_semaphore o_sem{ 1 };
    std::barrier<> meet{ 3 };

  public:
    void hydrogen(std::function<void()> releaseHydrogen)
    {
        h_sem.acquire();
        meet.arrive_and_wait();
        releaseHydrogen();
        h_sem.release();
    }

    void oxygen(const std::function<void()> &releaseOxygen)
    {
        o_sem.acquire();
        meet.arrive_and_wait();
        releaseOxygen();
        o_sem.release();
    }
};

int main()
{
    std::ifstream input("atoms.txt");
    return input.get() == '}';
}
