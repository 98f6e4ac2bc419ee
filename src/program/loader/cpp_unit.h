/* What is put around a C++ file to compile it: the headers in program/languages/cpp, what a judge
 * would supply, and entry points in the shape of a C file's. */
#ifndef PROGRAM_LOADER_CPP_UNIT_H
#define PROGRAM_LOADER_CPP_UNIT_H

#include <stdio.h>

#include "program/loader/compiler.h"

/* The file's names may clash with the library's, so each further attempt supplies less. */
enum cpp_attempt { CPP_AS_ON_A_JUDGE, CPP_WITH_HEADERS, CPP_ALONE, CPP_ATTEMPTS };

struct cpp_unit {
    char *source; /* to be compiled */
    char *code;   /* as written, without comments and literals */
    char *entries;
    bool is_refused;
};

/* By its extension. */
bool cpp_is_named(const char *path);

/* Whether it has none of the words whose meaning differs in C, so that it may be tried as C. */
bool cpp_may_be_c(const char *source);

/* `roots` are the names of the hydrogen, oxygen and set-up functions. If it is not clear which
 * object the atoms share, the unit is refused and `error` says why. */
struct cpp_unit cpp_unit_of(const char *source, const char *const *roots, struct error *error);
void cpp_unit_free(const struct cpp_unit *unit);

/* True, with `error` set, if the compiler's first error is that the entry points do not fit. */
bool cpp_explain_entries(const char *diagnostics, struct error *error);

/* Whether it must be compiled with exceptions. */
bool cpp_unit_throws(const struct cpp_unit *unit);

#define CPP_HEADER_FOLDER "library"

/* Into that folder of the compiler's, which is to be searched before its own. */
bool cpp_write_headers(const struct compiler *compiler, struct error *error);

void cpp_write_prelude(FILE *file, const struct cpp_unit *unit, enum cpp_attempt attempt);

#endif
