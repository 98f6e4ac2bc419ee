/* The files that `verify` is to grade. */
#ifndef CLI_SUBMISSIONS_H
#define CLI_SUBMISSIONS_H

#include <stddef.h>

struct submissions {
    char **paths;
    size_t count, capacity;
};

/* A folder stands for the source files in it and then in its own folders, in order of name. If it
 * holds only folders, each is a student's: it is searched to its first source files, and named on
 * standard error if there are none. An operand that gives no file is kept, to be reported as any
 * file is that cannot be read. */
struct submissions submissions_list(char *const *operands, int count);
void submissions_free(const struct submissions *list);

#endif
