/* The files that `verify` is to grade. */
#ifndef CLI_SUBMISSIONS_H
#define CLI_SUBMISSIONS_H

#include <stddef.h>

struct submissions {
    char **paths;
    size_t count, capacity;
};

/* A folder stands for the source files in it and in its own folders, in order of name. One that
 * has none is kept, to be reported as any file is that cannot be read. */
struct submissions submissions_list(char *const *operands, int count);
void submissions_free(const struct submissions *list);

#endif
