/* A few lines that are added to a correct solution, with the verdict on one molecule. */
#ifndef SUPPORT_EXAMPLE_H
#define SUPPORT_EXAMPLE_H

struct example {
    const char *verdict;  /* a pattern in the JSON; NULL ends a list */
    const char *globals;  /* on line 1 */
    const char *set_up;   /* at its end */
    const char *hydrogen; /* on line 3, before the atom waits */
    const char *oxygen;   /* likewise, on line 5 */
};

#define EXAMPLES(...) ((const struct example[]){ __VA_ARGS__, { 0 } })

/* `name` gives the language. */
void example_write(const char *folder, const char *name, const struct example *example);

/* For any file. `compiler` is such as "CC=clang", or NULL for the usual one. */
void assert_verdict(const char *folder, const char *path, const char *compiler,
                    const char *molecules, const char *verdict);

void examples_check(const char *folder, const char *name, const char *compiler,
                    const struct example *examples);

#endif
