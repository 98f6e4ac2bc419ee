/* The memory that this process's control groups allow it, in version 1 or 2. Past that limit no
 * allocation fails: the kernel kills a process. */
#ifndef BASE_CONTAINER_H
#define BASE_CONTAINER_H

#include <stddef.h>

/* In bytes, and SIZE_MAX if there is no limit. */
struct container_memory {
    size_t limit;
    size_t spare; /* what no process in the container holds; cached files count as spare */
};

/* `root` is the folder that holds proc/ and sys/, or NULL for the real one. */
struct container_memory container_memory(const char *root);

#endif
