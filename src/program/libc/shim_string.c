/* <string.h>. Each call announces the ranges that it touches, and then acts at once. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "program/libc/heap.h"
#include "program/libc/shim.h"

size_t shim_read_string(const char *text, size_t limit, int line)
{
    if ((uintptr_t)text < NULL_PAGE)
        shim_fault(line, "has a segmentation fault: it takes a null pointer for a string");
    shim_check_pointer(text, line);
    for (;;) {
        const size_t length = strnlen(text, limit);
        const size_t size = length + (length < limit);
        /* Unset bytes are not zero, so such a string also runs past its variable. */
        if (loaded.rewritten && !shim_misplaced(text, 1) && unset_any(text, size))
            shim_fault(line, "uses a string that was never initialized, or has no end,");
        shim_read(text, size, line);
        if (strnlen(text, limit) == length)
            return length;
    }
}

static size_t read_all(const char *text, int line)
{
    return shim_read_string(text, WHOLE_STRING, line);
}

static void *shim_memmove(void *to, const void *from, size_t size)
{
    return shim_copy(to, from, size, CALLER);
}

static bool overlap(const char *to, const char *from, size_t size)
{
    return (uintptr_t)to - (uintptr_t)from < size || (uintptr_t)from - (uintptr_t)to < size;
}

/* A struct that is assigned to itself is copied with it. */
static void *shim_memcpy(void *to, const void *from, size_t size)
{
    if (to != from && overlap(to, from, size) && !loaded.version_1)
        host_warn("memcpy() is given overlapping bytes, which C does not allow; use memmove()",
                  CALLER);
    return shim_copy(to, from, size, CALLER);
}

static void *shim_memset(void *to, int byte, size_t size)
{
    shim_write(to, size, CALLER);
    return memset(to, byte, size);
}

static void shim_bzero(void *to, size_t size)
{
    shim_write(to, size, CALLER);
    memset(to, 0, size);
}

static void require_set(const void *bytes, size_t size, int line)
{
    if (loaded.rewritten && unset_any(bytes, size))
        shim_fault(line, "compares bytes that were never initialized, such as a struct's padding,");
}

/* It decides on the bytes up to the first that differs. */
static int shim_memcmp(const char *left, const char *right, size_t size)
{
    shim_read(left, size, CALLER);
    shim_read(right, size, CALLER);
    size_t used = 0;
    while (used < size && left[used] == right[used])
        used++;
    require_set(left, used + (used < size), CALLER);
    require_set(right, used + (used < size), CALLER);
    return memcmp(left, right, size);
}

static size_t shim_strlen(const char *text)
{
    return read_all(text, CALLER);
}

static int compare(const char *left, const char *right, size_t limit, int line)
{
    shim_read_string(left, limit, line);
    shim_read_string(right, limit, line);
    return strncmp(left, right, limit);
}

static int shim_strcmp(const char *left, const char *right)
{
    return compare(left, right, WHOLE_STRING, CALLER);
}

static int shim_strncmp(const char *left, const char *right, size_t limit)
{
    return compare(left, right, limit, CALLER);
}

static char *shim_strchr(const char *text, int wanted)
{
    read_all(text, CALLER);
    return strchr(text, wanted);
}

static size_t shim_strnlen(const char *text, size_t limit)
{
    return shim_read_string(text, limit, CALLER);
}

static char *shim_strrchr(const char *text, int wanted)
{
    read_all(text, CALLER);
    return strrchr(text, wanted);
}

static char *shim_strstr(const char *text, const char *wanted)
{
    read_all(text, CALLER);
    read_all(wanted, CALLER);
    return strstr(text, wanted);
}

/* GNU's, and POSIX's unless the path ends with a slash. */
static const char *shim_basename(const char *path)
{
    read_all(path, CALLER);
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static size_t shim_strspn(const char *text, const char *wanted)
{
    read_all(text, CALLER);
    read_all(wanted, CALLER);
    return strspn(text, wanted);
}

static size_t shim_strcspn(const char *text, const char *unwanted)
{
    read_all(text, CALLER);
    read_all(unwanted, CALLER);
    return strcspn(text, unwanted);
}

static char *shim_strpbrk(const char *text, const char *wanted)
{
    read_all(text, CALLER);
    read_all(wanted, CALLER);
    return strpbrk(text, wanted);
}

static int shim_strncasecmp(const char *left, const char *right, size_t limit)
{
    shim_read_string(left, limit, CALLER);
    shim_read_string(right, limit, CALLER);
    return strncasecmp(left, right, limit);
}

static int shim_strcasecmp(const char *left, const char *right)
{
    read_all(left, CALLER);
    read_all(right, CALLER);
    return strcasecmp(left, right);
}

static void *shim_memchr(const char *bytes, int wanted, size_t size)
{
    shim_read(bytes, size, CALLER);
    char *found = memchr(bytes, wanted, size);
    require_set(bytes, found ? (size_t)(found - bytes) + 1 : size, CALLER);
    return found;
}

static char *shim_strcpy(char *to, const char *from)
{
    const size_t size = read_all(from, CALLER) + 1;
    if (to != from && overlap(to, from, size) && !loaded.version_1)
        shim_fault(CALLER, "copies a string onto itself, which needs memmove(),");
    shim_write(to, size, CALLER);
    return memmove(to, from, size);
}

static char *shim_strncpy(char *to, const char *from, size_t size)
{
    shim_read_string(from, size, CALLER);
    shim_write(to, size, CALLER);
    return strncpy(to, from, size);
}

static char *append(char *to, const char *from, size_t limit, int line)
{
    const size_t length = shim_read_string(from, limit, line);
    char *end = to + read_all(to, line);
    shim_write(end, length + 1, line);
    memmove(end, from, length);
    end[length] = '\0';
    return to;
}

static char *shim_strcat(char *to, const char *from)
{
    return append(to, from, WHOLE_STRING, CALLER);
}

static char *shim_strncat(char *to, const char *from, size_t limit)
{
    return append(to, from, limit, CALLER);
}

static char *shim_strdup(const char *text)
{
    const size_t size = read_all(text, CALLER) + 1;
    return heap_duplicate(text, size);
}

static char *shim_strndup(const char *text, size_t limit)
{
    const size_t length = shim_read_string(text, limit, CALLER);
    char *block = heap_allocate(length + 1);
    shim_write(block, length + 1, CALLER);
    *(char *)mempcpy(block, text, length) = '\0';
    return block;
}

static const char *shim_strerror(void)
{
    return "an error";
}

/* POSIX's strerror_r(). GNU's may return its text without using the buffer. */
static int describe_error(int number, char *to, size_t room)
{
    (void)number;
    shim_write(to, room, CALLER);
    return (size_t)snprintf(to, room, "%s", shim_strerror()) < room ? 0 : ERANGE;
}

const struct shim string_shims[] = {
    SHIM("memcpy __tsan_memcpy", shim_memcpy),
    SHIM("memmove __tsan_memmove", shim_memmove),
    SHIM("memset __tsan_memset", shim_memset),
    SHIM("bzero explicit_bzero", shim_bzero),
    SHIM("memcmp", shim_memcmp),
    SHIM("strlen", shim_strlen),
    SHIM("strcmp", shim_strcmp),
    SHIM("strncmp", shim_strncmp),
    SHIM("strchr", shim_strchr),
    SHIM("strcpy", shim_strcpy),
    SHIM("strncpy", shim_strncpy),
    SHIM("strcat", shim_strcat),
    SHIM("strncat", shim_strncat),
    SHIM("strdup", shim_strdup),
    SHIM("strerror strerror_r", shim_strerror),
    SHIM("__xpg_strerror_r", describe_error),
    SHIM("basename __xpg_basename", shim_basename),
    SHIM("strndup", shim_strndup),
    SHIM("strspn", shim_strspn),
    SHIM("strcspn", shim_strcspn),
    SHIM("strpbrk", shim_strpbrk),
    SHIM("strncasecmp", shim_strncasecmp),
    SHIM("strnlen", shim_strnlen),
    SHIM("strrchr", shim_strrchr),
    SHIM("strstr", shim_strstr),
    SHIM("strcasecmp", shim_strcasecmp),
    SHIM("memchr", shim_memchr),
    { 0 },
};
