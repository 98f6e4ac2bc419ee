/* Accesses that no one mutex guards, but that never race: those under a semaphore that serves as a
 * lock, even one that is handed from thread to thread.
 *
 * A move's window runs from its start, which may take a lock or a permit, up to its first call that
 * could let another thread move. Such accesses are made only in a window, with no stop between
 * them. No thread can see how far another is in its window, so if two accesses can race at all,
 * then in some state they are in the windows of two moves. Those are compared in every state, and
 * memory on which they conflict gets no window again. */
#ifndef ENGINE_CHECKER_WINDOWS_H
#define ENGINE_CHECKER_WINDOWS_H

#include "engine/checker/reduction.h"

struct window_access {
    const char *start;
    size_t size;
    const void *guard; /* what the move took that no other move could take too; or NULL */
    int mover;         /* differs between the moves of different threads */
    bool writes;
    bool own; /* it is in the mover's own coroutine */
};

struct windows {
    struct window_access *accesses;
    size_t count, capacity;
};

void windows_add(struct windows *windows, struct window_access access);

/* An interchangeable thread, whose move is skipped, would repeat the accesses from `first` on. */
void windows_add_twin(struct windows *windows, size_t first, const struct coroutines *coroutines);

/* Compare the windows of all the moves out of one state, and tell `reduction` of each conflict. */
void windows_compare(const struct windows *windows, struct reduction *reduction,
                     const struct coroutines *coroutines);

#endif
