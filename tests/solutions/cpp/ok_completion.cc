/* A barrier whose completion makes the whole molecule, in a class of another name. */
/* expect: pass; broken: own-release; molecules: 2 */
#include <atomic>
#include <barrier>
#include <functional>
#include <memory>
#include <semaphore>

namespace lab {

class Water {
    struct Bond {
        Water *water;
        void operator()() noexcept
        {
            for (auto *release : water->releases)
                (*release)();
            water->next = 0;
        }
    };
    std::counting_semaphore<> h{ 2 }, o{ 1 };
    std::atomic<int> next{ 0 };
    std::function<void()> *releases[3] = {};
    std::unique_ptr<std::barrier<Bond>> meet = std::make_unique<std::barrier<Bond>>(3, Bond{ this });

    void pass(std::counting_semaphore<> &gate, std::function<void()> &release);

  public:
    void hydrogen(std::function<void()> release) { pass(h, release); }
    void oxygen(std::function<void()> release) { pass(o, release); }
};

void Water::pass(std::counting_semaphore<> &gate, std::function<void()> &release)
{
    gate.acquire();
    releases[next++] = &release;
    meet->arrive_and_wait();
    gate.release();
}

} // namespace lab
