#include "machine/pthreads.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <setjmp.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/spawn.h"

struct pthreads {
    struct contexts contexts;
    sem_t machine_turn;
    uintptr_t created;
    bool one_core;
    cpu_set_t usual_cores;
};

struct carrier {
    struct thread thread;
    struct pthreads *all;
    pthread_t id;
    sem_t turn;
    bool ending;
    jmp_buf exit;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0 && errno == EINTR)
        continue;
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
        actor_name(&carrier->thread.host.recipe->molecule, carrier->thread.actor).text);
    if (setjmp(carrier->exit) == 0) {
        thread_main(&carrier->thread);
        sem_post(&carrier->all->machine_turn);
    }
    return NULL;
}

static struct thread *create(struct contexts *contexts, uint16_t seat, struct error *error)
{
    (void)seat;
    struct carrier *carrier = memory_new(1, sizeof *carrier);
    carrier->all = (struct pthreads *)contexts;
    carrier->thread.identity = ++carrier->all->created;
    sem_init(&carrier->turn, 0, 0);
    if (spawn_thread(&carrier->id, carry, carrier, error))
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

static void yield(struct thread *thread)
{
    struct carrier *carrier = (struct carrier *)thread;
    sem_post(&carrier->all->machine_turn);
    await(&carrier->turn);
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
    spawn_expect_crowd();
    const int core = sched_getcpu();
    if (one_core && core >= 0 && sched_getaffinity(0, sizeof(cpu_set_t), &all->usual_cores) == 0) {
        cpu_set_t only;
        CPU_ZERO(&only);
        CPU_SET((size_t)core, &only);
        all->one_core = sched_setaffinity(0, sizeof only, &only) == 0;
    }
    return &all->contexts;
}

void pthreads_free(struct contexts *contexts)
{
    struct pthreads *all = (struct pthreads *)contexts;
    if (all->one_core)
        sched_setaffinity(0, sizeof(cpu_set_t), &all->usual_cores);
    sem_destroy(&all->machine_turn);
    free(all);
}
