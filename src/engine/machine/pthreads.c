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
    bool one_core;
    cpu_set_t usual_cores;
};

struct pthread_context {
    struct thread thread;
    struct pthreads *all;
    pthread_t id;
    sem_t turn;
    bool ending;
    jmp_buf exit;
    const char *top;
    struct stack_range live;
};

static void await(sem_t *turn)
{
    while (sem_wait(turn) != 0 && errno == EINTR)
        continue;
}

/* What sem_wait() or the machine leaves below the stack pointer varies, and would show in the
 * padding of later frames. Equal states must have equal stacks. */
__attribute__((noinline, no_sanitize("address"))) static void scrub(void)
{
    char dead[SCRUBBED_BYTES];
    explicit_bzero(dead, sizeof dead);
#ifdef __x86_64__
    /* Likewise the scratch registers, which a variadic function or an added hook spills. */
    __asm__ volatile(".irp r, eax, ecx, edx, esi, edi, r8d, r9d, r10d, r11d\n"
                     "xorl %%\\r, %%\\r\n.endr\n"
                     ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
                     "xorps %%xmm\\n, %%xmm\\n\n.endr"
                     :
                     :
                     : "rax", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r11", "cc");
#endif
}

static void *thread_entry(void *argument)
{
    struct pthread_context *self = argument;
    host_enter(&self->thread.host);
    await(&self->turn);
    if (self->ending)
        return NULL;
    pthread_setname_np(pthread_self(),
                       actor_name(&self->thread.host.problem->molecule, self->thread.actor).text);
    self->top = __builtin_frame_address(0);
    if (self->all->contexts.scrub)
        scrub();
    if (setjmp(self->exit) == 0) {
        thread_main(&self->thread);
        sem_post(&self->all->machine_turn);
    }
    return NULL;
}

static struct thread *create(struct contexts *contexts, uint16_t slot, struct error *error)
{
    (void)slot;
    struct pthread_context *self = memory_new(1, sizeof *self);
    self->all = (struct pthreads *)contexts;
    self->thread.identity = ++self->all->created;
    sem_init(&self->turn, 0, 0);
    if (spawn_thread(&self->id, thread_entry, self, self->all->extra_stack, error))
        return &self->thread;
    free(self);
    return NULL;
}

static void resume(struct thread *thread)
{
    struct pthread_context *self = (struct pthread_context *)thread;
    sem_post(&self->turn);
    await(&self->all->machine_turn);
}

__attribute__((noinline)) static void park(struct pthread_context *self)
{
    const char *low = __builtin_frame_address(0);
    self->live = (struct stack_range){ low, (size_t)(self->top - low) };
    sem_post(&self->all->machine_turn);
    await(&self->turn);
}

static void yield(struct thread *thread)
{
    struct pthread_context *self = (struct pthread_context *)thread;
    __builtin_unwind_init(); /* spills the registers into this frame */
    park(self);
    if (self->all->contexts.scrub)
        scrub();
    if (self->ending)
        longjmp(self->exit, 1);
}

static void finish(struct thread *thread)
{
    struct pthread_context *self = (struct pthread_context *)thread;
    self->ending = true;
    sem_post(&self->turn);
    pthread_join(self->id, NULL);
    sem_destroy(&self->turn);
}

static void destroy(struct thread *thread)
{
    free(thread);
}

static void edit_thread(struct thread *thread, void *from, memory_editor *edit, void *context)
{
    const struct pthread_context *self = (struct pthread_context *)thread;
    char *low = from ? from : (char *)self->live.low;
    edit(context, (void *)&thread->routine.argument, sizeof(void *));
    if (low && thread->state != THREAD_GONE)
        edit(context, low, (size_t)(self->top - low));
}

struct contexts *pthreads_new(const struct program *program, bool one_core)
{
    struct pthreads *all = memory_new(1, sizeof *all);
    all->contexts =
        (struct contexts){ create, resume, yield, finish, destroy, .edit = edit_thread };
    all->extra_stack = program->stack_size;
    all->contexts.scrub = program->instrumented ? scrub : NULL;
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

struct stack_range pthreads_stack(const struct thread *thread)
{
    return ((const struct pthread_context *)thread)->live;
}

void pthreads_free(struct contexts *contexts)
{
    struct pthreads *all = (struct pthreads *)contexts;
    if (all->one_core)
        sched_setaffinity(0, sizeof(cpu_set_t), &all->usual_cores);
    sem_destroy(&all->machine_turn);
    free(all);
}
