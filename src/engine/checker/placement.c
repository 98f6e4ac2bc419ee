#include "engine/checker/placement.h"

#include <stdint.h>
#include <sys/mman.h>

enum { MOST_TRIES = 16 };

static const uintptr_t WINDOW = (uintptr_t)1 << 32;

/* The low half of the end. Just below it is no small number, time, random number or text, and not
 * the filling of unset memory. */
static const uintptr_t END = 0xf0000000;

static void *map_near(uintptr_t address, size_t size)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return mmap((void *)address, size, PROT_READ | PROT_WRITE,
                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

/* Linux maps downwards, so the windows below its own choice are free, but for other coroutines. */
void *placement_map(size_t size)
{
    void *start = map_near(0, size);
    uintptr_t window = (uintptr_t)start & -WINDOW;
    for (int i = 0;
         i < MOST_TRIES && start != MAP_FAILED && ((uintptr_t)start + size) % WINDOW != END; i++) {
        munmap(start, size);
        window -= WINDOW;
        start = map_near(window + END - size, size);
    }
    return start;
}
