#include "program/libc/named_semaphores.h"

#include <fcntl.h>
#include <limits.h>
#include <string.h>

#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

struct named_semaphore {
    sem_t semaphore;
    struct named_semaphore *next;
    char name[];
};

static bool is_set_up(void)
{
    return loaded.named->setting_up == host_current() || main_thread_is_caller();
}

/* The list's changes are no steps, so no other thread may see it until they are over. */
static void require(bool allowed)
{
    if (!allowed)
        fault_limit("makes, closes or unlinks a named semaphore while threads may use it, which is "
                    "not modelled; use sem_init");
}

static struct named_semaphore **find(const char *name, int line)
{
    shim_read_string(name, WHOLE_STRING, line);
    require(is_set_up() || !loaded.named->setting_up);
    name += strspn(name, "/");
    struct named_semaphore **link = &loaded.named->first;
    while (*link && strcmp((*link)->name, name) != 0)
        link = &(*link)->next;
    return link;
}

static sem_t *fail(int failure)
{
    shim_errno(failure);
    return SEM_FAILED;
}

static sem_t *open_named(const char *name, int flags, ...)
{
    struct named_semaphore **link = find(name, CALLER);
    name += strspn(name, "/");
    if (!*name || strchr(name, '/'))
        return fail(EINVAL);
    if (*link)
        return (flags & O_CREAT) && (flags & O_EXCL) ? fail(EEXIST) : &(*link)->semaphore;
    if (!(flags & O_CREAT))
        fault_limit("opens a named semaphore that only another process could have made; "
                    "`h2oviz check --match` can judge what they print");
    require(is_set_up());
    va_list arguments;
    va_start(arguments, flags);
    (void)va_arg(arguments, mode_t);
    const unsigned value = va_arg(arguments, unsigned);
    va_end(arguments);
    if (value > INT_MAX)
        return fail(EINVAL);
    const size_t length = strlen(name), size = sizeof **link + length + 1;
    struct named_semaphore *made = heap_allocate_zeroed(size);
    memcpy(made->name, name, length + 1);
    host_prepare(OBJECT_SEMAPHORE, &made->semaphore, (int)value);
    *link = made;
    return &made->semaphore;
}

/* Those who have it open keep it. */
static int unlink_named(const char *name)
{
    struct named_semaphore **link = find(name, CALLER);
    require(is_set_up());
    if (!*link)
        return shim_errno(ENOENT);
    *link = (*link)->next;
    return 0;
}

/* That is clean-up in main(), and otherwise only allowed of what was never opened. */
static int close_named(const sem_t *semaphore)
{
    main_thread_before(MAIN_WAITS);
    require(semaphore == SEM_FAILED);
    return shim_errno(EINVAL);
}

const struct shim named_semaphore_shims[] = {
    SHIM("sem_open", open_named),
    SHIM("sem_unlink", unlink_named),
    SHIM("sem_close", close_named),
    { 0 },
};
