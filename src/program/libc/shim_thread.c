/* Threads that a solution starts, their ids and their cleanup handlers. */
#include <pthread.h>
#include <stdlib.h>

#include "base/jump.h"
#include "program/libc/frames.h"
#include "program/libc/heap.h"
#include "program/libc/main_thread.h"
#include "program/libc/transfer.h"

/* Where pthread_exit() jumps to. */
struct exit_point {
    void *jump[JUMP_WORDS];
    void *volatile result;
};

/* host.exit_offset keeps the low 32 bits of the distance from the host to the exit point. That is
 * enough, because the exit point is also known to be less than 4 GiB up the calling stack. */
UNSANITIZED __attribute__((noinline)) static void *run_with_exit_point(void *(*body)(void *),
                                                                       void *argument)
{
    struct exit_point exit_point = { 0 };
    host_current()->exit_offset = (uint32_t)((uintptr_t)&exit_point - (uintptr_t)host_current());
    if (JUMP_SET(exit_point.jump) == 0)
        exit_point.result = body(argument);
    return exit_point.result;
}

void *shim_run_thread(void *(*body)(void *), void *argument)
{
    return loaded.exits_threads ? run_with_exit_point(body, argument) : body(argument);
}

static void cleanup_pop(const struct _pthread_cleanup_buffer *handler, int execute)
{
    host_current()->cleanup = handler->__prev;
    if (execute)
        handler->__routine(handler->__arg);
}

UNSANITIZED static void thread_exit(void *result)
{
    struct host *host = host_current();
    main_thread_before(MAIN_ENDS);
    while (host->cleanup)
        cleanup_pop(host->cleanup, true);
    char *here = __builtin_frame_address(0);
    const uint32_t above = (uint32_t)((uintptr_t)host + host->exit_offset - (uintptr_t)here);
    struct exit_point *exit_point = (struct exit_point *)(here + above);
    /* A copy, since the saved stack pointer may itself point into the frames that end. */
    struct exit_point target = *exit_point;
    if (loaded.rewritten)
        frames_end(here + 2 * sizeof(void *), exit_point);
    exit_point->result = result;
    host->shadows = NULL;
    transfer_return(0);
    JUMP_TO(target.jump);
}

/* Its address stands for a thread's result that was never set. */
static const char unset_result;

static void *run_start_routine(void *block)
{
    const struct start_routine routine = *(const struct start_routine *)block;
    heap_free(block, 0);
    void *result = run_with_exit_point(routine.body, routine.argument);
    return loaded.rewritten && (uint8_t)transfer_result() ? (void *)&unset_result : result;
}

uintptr_t shim_thread_function(const struct start_routine *routine)
{
    if (routine->body == run_start_routine)
        routine = routine->argument;
    return (uintptr_t)routine->body;
}

static int start(pthread_t *id, void *(*body)(void *), void *argument, int line)
{
    if (!id || !body)
        shim_fault(line, "starts a thread with a null pointer");
    shim_write(id, sizeof *id, line);
    if (main_thread_starts((procedure)body, argument)) {
        main_accesses_note_start(id);
        *id = ATOM_ID;
        return 0;
    }
    struct start_routine routine = { body, argument };
    if (loaded.exits_threads || (loaded.joins_threads && loaded.rewritten)) {
        struct start_routine *inner = heap_allocate(sizeof *inner);
        *inner = routine;
        routine = (struct start_routine){ run_start_routine, inner };
    }
    return host_call(OP_THREAD_CREATE, &routine, id, 0, NULL, line);
}

static int posix_create(pthread_t *id, const int *attributes, void *(*body)(void *), void *argument)
{
    if (attributes)
        shim_require_set(attributes, CALLER);
    if (attributes && !loaded.version_1)
        shim_read(attributes, sizeof *attributes, CALLER);
    const bool detached = attributes && *attributes == PTHREAD_CREATE_DETACHED;
    const int failure = start(id, body, argument, CALLER);
    if (detached && !failure)
        shim_claim_thread((void *)*id, CLAIM_DETACHED, CALLER); // NOLINT(*-no-int-to-ptr)
    return failure;
}

/* The int that a C11 thread returns is the low half of a pointer. */
static int c11_create(pthread_t *id, void *(*body)(void *), void *argument)
{
    return shim_c11(start(id, body, argument, CALLER));
}

static void *self(void)
{
    /* On the machine, threads are coroutines, so the address of the host serves as the id. */
    return loaded.instrumented ? host_current() : (void *)pthread_self(); // NOLINT(*-no-int-to-ptr)
}

/* Ids that are only printed are all the same, or a narrowed one would tell equal states apart. */
static uintptr_t visible_self(void)
{
    return loaded.compares_self ? (uintptr_t)self() : PRINTED_SELF;
}

static int join(void *id, void **result, int line)
{
    if ((uintptr_t)id == ATOM_ID)
        shim_claim_thread(id, CLAIM_JOINED, line);
    if (main_thread_is_caller() && main_thread_has_atom())
        main_thread_before(MAIN_ENDS);
    /* No address has a top byte, and the filling of an unset variable does. */
    if ((uintptr_t)id < NULL_PAGE || (uintptr_t)id >> 56)
        shim_fault(line, "joins a thread that was never started");
    (void)*(volatile char *)id; /* so that a wild id faults here, and not in the machine */
    if (id == self())
        return EDEADLK;
    shim_claim_thread(id, CLAIM_JOINED, line);
    return host_call(OP_THREAD_JOIN, id, result, 0, NULL, line);
}

static int posix_join(void *id, void **out)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (out && !failure) {
        shim_write(out, sizeof *out, CALLER);
        *out = result;
        if (result == &unset_result)
            unset_renew((void *)out, sizeof *out);
    }
    return failure;
}

static int c11_join(void *id, int *out)
{
    void *result = NULL;
    const int failure = join(id, &result, CALLER);
    if (out && !failure) {
        shim_write(out, sizeof *out, CALLER);
        *out = (int)(intptr_t)result;
        if (result == &unset_result)
            unset_renew(out, sizeof *out);
    }
    return shim_c11(failure);
}

static int equal(const void *left, const void *right)
{
    return left == right;
}

/* What pthread_cleanup_push() keeps on the stack; loader/unit.c defines that macro. */
static void cleanup_push(struct _pthread_cleanup_buffer *handler, void (*routine)(void *),
                         void *argument)
{
    struct host *host = host_current();
    *handler = (struct _pthread_cleanup_buffer){ routine, argument, .__prev = host->cleanup };
    host->cleanup = handler;
}

const struct shim thread_shims[] = {
    SHIM("pthread_create", posix_create),
    SHIM("pthread_join", posix_join),
    SHIM("pthread_attr_setstacksize pthread_attr_destroy "
         "pthread_attr_setguardsize pthread_attr_setscope pthread_attr_setinheritsched "
         "pthread_attr_setschedpolicy pthread_attr_setschedparam pthread_setname_np "
         "pthread_setconcurrency pthread_testcancel",
         shim_succeed),
    SHIM("pthread_exit thrd_exit", thread_exit),
    SHIM("pthread_self thrd_current __h2oviz_self", visible_self),
    SHIM("pthread_equal thrd_equal", equal),
    SHIM("thrd_create", c11_create),
    SHIM("thrd_join", c11_join),
    SHIM("_pthread_cleanup_push", cleanup_push),
    SHIM("_pthread_cleanup_pop", cleanup_pop),
    { 0 },
};
