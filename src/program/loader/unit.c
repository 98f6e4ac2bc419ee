#include "program/loader/unit.h"

#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/source.h"

/* glibc's own cleanup macros call sigsetjmp(), whose scrambled pointers a search cannot compare. */
#define CLEANUP_MACROS                                                                             \
    "#undef pthread_cleanup_push\n#undef pthread_cleanup_pop\n"                                    \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\n"                                                   \
    "void _pthread_cleanup_push(struct _pthread_cleanup_buffer *, void (*)(void *), void *);\n"    \
    "#ifdef __cplusplus\nextern \"C\"\n#endif\n"                                                   \
    "void _pthread_cleanup_pop(struct _pthread_cleanup_buffer *, int);\n"                          \
    "#define pthread_cleanup_push(routine, argument) do { struct _pthread_cleanup_buffer "         \
    "__handler; _pthread_cleanup_push(&__handler, routine, argument); do {\n"                      \
    "#define pthread_cleanup_pop(run) ; } while (0); _pthread_cleanup_pop(&__handler, run); } "    \
    "while (0)\n"

#define CORE_HEADERS                                                                               \
    "#include <pthread.h>\n#include <semaphore.h>\n#include <stdio.h>\n#include "                  \
    "<stdlib.h>\n" CLEANUP_MACROS

/* Headers put before a file that forgot its own. */
static const char *const headers[] = {
    "#define _GNU_SOURCE\n" CORE_HEADERS "#include <assert.h>\n#include <errno.h>\n#include "
    "<fcntl.h>\n#include <limits.h>\n#include <stdatomic.h>\n"
    "#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>\n#include <sys/time.h>\n"
    "#include <threads.h>\n#include <time.h>\n#include <unistd.h>\n",
    CORE_HEADERS,
    "",
};
static const char *const declarations[] = { "void releaseHydrogen(), releaseOxygen();\n", "" };

/* These would hide accesses or releases. */
static const char forbidden[] =
    "#pragma GCC poison no_sanitize no_sanitize_thread __no_sanitize__ __no_sanitize_thread__ "
    "disable_sanitizer_instrumentation no_instrument_function __no_instrument_function__\n";

#define SUPPLIED "#line 1 \"<supplied by h2oviz>\"\n"

/* clang gives a weak compare-and-swap the hook of a strong one, which cannot fail without cause.
 * Both are given gcc's form, so that a search has the same states with either compiler.
 * It pads an atomic of an odd size and compares the padding too, so that is refused, as with gcc.
 * It also makes __sync_lock_test_and_set() seq_cst, though that promises only to acquire.
 * gcc makes atomic_init() a relaxed store, where C has a plain one. */
static const char exact_atomics[] =
    "#ifdef __clang__\n"
    "_Bool __tsan_atomic_compare(const volatile void *, void *, __uint128_t, int, int, int, int);\n"
    "#define __atomic_compare_exchange_n(o, e, d, weak, s, f) __tsan_atomic_compare(o, e, "
    "((union { __typeof__(*(e)) v_; __uint128_t w_; }){ d }).w_, sizeof *(e), weak, s, f)\n"
    "#define __atomic_compare_exchange(o, e, d, weak, s, f) "
    "__atomic_compare_exchange_n(o, e, *(d), weak, s, f)\n"
    "_Bool __atomic_compare_exchange_padded(void);\n"
    "#define __unless_padded(o, swap) ((void)(sizeof(*(o)) != sizeof(__c11_atomic_load(o, 0)) && "
    "__atomic_compare_exchange_padded()), swap)\n"
    "#define __c11_atomic_compare_exchange_weak(o, e, d, s, f) "
    "__unless_padded(o, __atomic_compare_exchange_n(o, e, d, 1, s, f))\n"
    "#define __c11_atomic_compare_exchange_strong(o, e, d, s, f) "
    "__unless_padded(o, __atomic_compare_exchange_n(o, e, d, 0, s, f))\n"
    "#define __sync_lock_test_and_set(o, v, ...) __atomic_exchange_n(o, v, __ATOMIC_ACQUIRE)\n"
    "#elif defined atomic_init\n#undef atomic_init\n"
    "#define atomic_init(o, v) ((void)(*(__typeof__((void)0, *(o)) *)(o) = (v)))\n"
    "#endif\n";

/* As the file's own, so that a search saves and restores them. */
static const char option_variables[] =
    SUPPLIED "char *optarg; int optind = 1, opterr = 1, optopt;\n";

static const char epilogue[] = "\n\n#if defined releaseHydrogen || defined releaseOxygen\n"
                               "#error " UNIT_MACRO_ERROR "\n"
                               "#endif\n";

/* These pragmas would undo the options that show every access, and people paste them from
 * programming contests. */
static void write_without_tuning(FILE *file, const char *source)
{
    for (size_t length; *source; source += length) {
        char name[sizeof "optimize"] = "";
        length = strcspn(source, "\n");
        const bool pragma = source[strspn(source, " \t")] == '#' &&
                            sscanf(source, " # pragma GCC %8[a-z]", name) == 1;
        if (!pragma || (strcmp(name, "optimize") != 0 && strcmp(name, "target") != 0))
            fwrite(source, 1, length, file);
        if (source[length])
            fputc(source[length++], file);
    }
}

char *unit_for_c(const char *source, const char *name, enum solution_build build, size_t attempt)
{
    _Static_assert(ARRAY_LEN(headers) * ARRAY_LEN(declarations) == UNIT_C_ATTEMPTS, "each pair");
    char *text;
    size_t size;
    FILE *file = text_stream(&text, &size);
    fprintf(file, SUPPLIED "%s%s%s", headers[attempt / ARRAY_LEN(declarations)],
            declarations[attempt % ARRAY_LEN(declarations)], forbidden);
    fputs(build == SOLUTION_INSTRUMENTED ? exact_atomics : "", file);
    fprintf(file, "#line 1 \"%s\"\n", name);
    if (build == SOLUTION_INSTRUMENTED)
        write_without_tuning(file, source);
    else
        fputs(source, file);
    fputs(epilogue, file);
    if (build != SOLUTION_VERSION_1 &&
        source_line_matching(source, "= *getopt(_long|_long_only)? *\\("))
        fputs(option_variables, file);
    fclose(file);
    return text;
}

char *unit_for_cpp(const struct cpp_unit *unit, const char *name, enum cpp_attempt attempt)
{
    char *text;
    size_t size;
    FILE *file = text_stream(&text, &size);
    fputs(SUPPLIED, file);
    cpp_write_prelude(file, unit, attempt);
    fprintf(file, CLEANUP_MACROS "%s#line 1 \"%s\"\n", forbidden, name);
    write_without_tuning(file, unit->source);
    fprintf(file, "%s" SUPPLIED "%s", epilogue, unit->entries);
    fclose(file);
    return text;
}
