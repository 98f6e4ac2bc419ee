/* Plain functions, whose shared state is made on first use. */
/* expect: pass; broken: quorum; ok: race; molecules: 1 */
#include <condition_variable>
#include <functional>
#include <shared_mutex>

struct Room {
    std::shared_mutex lock;
    std::condition_variable_any changed;
    int hydrogens = 0;
};

static void pass(bool is_oxygen, const std::function<void()> &release)
{
    static Room room;
    std::unique_lock guard(room.lock);
    room.changed.wait(guard, [&] { return (room.hydrogens == 2) == is_oxygen; });
    release();
    room.hydrogens = (room.hydrogens + 1) % 3;
    room.changed.notify_all();
}

void hydrogen(std::function<void()> release) { pass(false, release); }
void oxygen(std::function<void()> release) { pass(true, release); }
