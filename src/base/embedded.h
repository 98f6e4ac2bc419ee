/* Files that the build copies into the binary. */
#ifndef BASE_EMBEDDED_H
#define BASE_EMBEDDED_H

#include <stddef.h>

struct embedded {
    const char *name; /* without its folder */
    const char *text; /* NUL-terminated */
    size_t size;
};

/* Each is sorted by path and ends with a NULL name. */
extern const struct embedded embedded_cpp_headers[];
extern const struct embedded embedded_exercises[];
extern const struct embedded embedded_page[];
extern const struct embedded embedded_scenarios[];
extern const struct embedded embedded_challenges[];
extern const struct embedded embedded_solutions[]; /* the C files that challenges run */
extern const struct embedded embedded_sources[];
extern const struct embedded embedded_python[];
extern const struct embedded embedded_java[];

#endif
