/* The constructor starts a thread that lets the atoms through. */
/* expect: pass; broken: quorum */
#include <chrono>
#include <iostream>
#include <random>
#include <semaphore>
#include <thread>
using namespace std::chrono_literals;

class H2O {
    std::counting_semaphore<> h{ 0 }, o{ 0 }, done{ 0 };
    std::jthread worker{ &H2O::work, this, 2 };

    void work(int hydrogens)
    {
        std::mt19937 generator(std::random_device{}());
        std::uniform_int_distribution<> delay(1, 5);
        for (;;) {
            const auto began = std::chrono::steady_clock::now();
            h.release(hydrogens);
            o.release();
            for (int i = 0; i <= hydrogens; i++)
                done.acquire();
            std::this_thread::sleep_for(std::chrono::microseconds(delay(generator) + rand() % 3) + 1us);
            std::cout << (std::chrono::steady_clock::now() - began).count() << std::endl;
        }
    }

  public:
    template <class F> void hydrogen(F release)
    {
        h.acquire();
        release();
        done.release();
    }

    void oxygen(void (*release)())
    {
        o.acquire();
        release();
        done.release();
    }
};
