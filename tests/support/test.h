/* cmocka, with the headers that it needs, and assertions on text.
 * Every helper in this folder fails the running test instead of returning an error. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/memory.h"

/* A search is ten times as slow under ASan, which needs only a small one to see its memory. */
#ifdef __SANITIZE_ADDRESS__
#define SEARCH_BOUND(plain, sanitized) (sanitized)
#else
#define SEARCH_BOUND(plain, sanitized) (plain)
#endif

/* A NULL-terminated list of strings. */
#define LIST(...) ((const char *const[]){ __VA_ARGS__, NULL })

/* Patterns are POSIX extended regular expressions that ignore case; ^ and $ match at each line. */
#define assert_matches(text, pattern) test_match(text, pattern, true, __FILE__, __LINE__)
#define assert_no_match(text, pattern) test_match(text, pattern, false, __FILE__, __LINE__)

/* Like cmocka's fail_msg(), but a compiler can see that it does not return. */
#define test_fail(...) test_fail_at(__FILE__, __LINE__, __VA_ARGS__)

/* For a system call that has to succeed. */
#define REQUIRE(success) ((success) ? (void)0 : test_fail_errno(__FILE__, __LINE__, #success))

bool test_matches(const char *text, const char *pattern);

/* For the caller to free. */
char *test_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));

/* The lists, any of which may be NULL, as one. The caller frees the list but not its strings. */
const char **test_join(const char *const *first, const char *const *second,
                       const char *const *third);

void test_match(const char *text, const char *pattern, bool wanted, const char *file, int line);
_Noreturn void test_fail_errno(const char *file, int line, const char *condition);
_Noreturn void test_fail_at(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
