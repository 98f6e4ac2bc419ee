#include "engine/machine/pthreads.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/spawn.h"

enum { SCRUBBED_BYTES = 4096 };

struct pthreads {
    struct contexts contexts;
    sem_t machine_turn;
    uintptr_t created;
    size_t extra_stack;
    bool one_core, scrubs;
    cpu_set_t usual_cores;
};

struct carrier {
    struct thread thread;
    struct pthreads *all;
    pthread_t id;
    sem_t turn;
    bool ending;
    jmp_buf exit;
    const char *top;
    struct stack live;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0 && errno == EINTR)
        continue;
}

/* What waiting leaves on the dead stack depends on the kernel, and would show through the gaps in
 * later frames. Equal states must have equal stacks. */
__attribute__((noinline, no_sanitize("address"))) static void scrub(void)
{
    char dead[SCRUBBED_BYTES];
    explicit_bzero(dead, sizeof dead);
}

static void *carry(void *argument)
{
    struct carrier *carrier = argument;
    host_enter(&carrier->thread.host);
    await(&carrier->turn);
    if (carrier->ending)
        return NULL;
    pthread_setname_np(
        pthread_self(),
        actor_name(&carrier->thread.host.problem->molecule, carrier->thread.actor).text);
    carrier->top = __builtin_frame_address(0);
    if (carrier->all->scrubs)
        scrub();
    if (setjmp(carrier->exit) == 0) {
        thread_main(&carrier->thread);
        sem_post(&carrier->all->machine_turn);
    }
    return NULL;
}

static struct thread *create(struct contexts *contexts, uint16_t slot, struct error *error)
{
    (void)slot;
    struct carrier *carrier = memory_new(1, sizeof *carrier);
    carrier->all = (struct pthreads *)contexts;
    carrier->thread.identity = ++carrier->all->created;
    sem_init(&carrier->turn, 0, 0);
    if (spawn_thread(&carrier->id, carry, carrier, carrier->all->extra_stack, error))
        return &carrier->thread;
    free(carrier);
    return NULL;
}

static void resume(struct thread *thread)
{
    struct carrier *carrier = (struct carrier *)thread;
    sem_post(&carrier->turn);
    await(&carrier->all->machine_turn);
}

__attribute__((noinline)) static void park(struct carrier *carrier)
{
    const char *low = __builtin_frame_address(0);
    carrier->live = (struct stack){ low, (size_t)(carrier->top - low) };
    sem_post(&carrier->all->machine_turn);
    await(&carrier->turn);
}

static void yield(struct thread *thread)
{
    struct carrier *carrier = (struct carrier *)thread;
    __builtin_unwind_init(); /* spills the registers into this frame */
    park(carrier);
    if (carrier->all->scrubs)
        scrub();
    if (carrier->ending)
        longjmp(carrier->exit, 1);
}

static void finish(struct thread *thread)
{
    struct carrier *carrier = (struct carrier *)thread;
    carrier->ending = true;
    sem_post(&carrier->turn);
    pthread_join(carrier->id, NULL);
    sem_destroy(&carrier->turn);
}

static void destroy(struct thread *thread)
{
    free(thread);
}

struct contexts *pthreads_new(bool one_core)
{
    struct pthreads *all = memory_new(1, sizeof *all);
    all->contexts = (struct contexts){ create, resume, yield, finish, destroy };
    sem_init(&all->machine_turn, 0, 0);
    spawn_expect_many();
    const int core = sched_getcpu();
    if (one_core && core >= 0 && sched_getaffinity(0, sizeof(cpu_set_t), &all->usual_cores) == 0) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET((size_t)core, &only);
        all->one_core = sched_setaffinity(0, sizeof only, &only) == 0;
    }
    return &all->contexts;
}

void pthreads_fit(struct contexts *contexts, const struct program *program)
{
    struct pthreads *all = (struct pthreads *)contexts;
    all->extra_stack = program->stack_size;
    all->scrubs = program->instrumented;
}

struct stack pthreads_stack(const struct thread *thread)
{
    return ((const struct carrier *)thread)->live;
}

void pthreads_free(struct contexts *contexts)
{
    struct pthreads *all = (struct pthreads *)contexts;
    if (all->one_core)
        sched_setaffinity(0, sizeof(cpu_set_t), &all->usual_cores);
    sem_destroy(&all->machine_turn);
    free(all);
}
