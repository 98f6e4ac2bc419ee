#include "support/test.h"

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void test_fail_at(const char *file, int line, const char *format, ...)
{
    va_list arguments;

    /* cmocka's own printing cuts a message at 1 KiB, which is less than a screen. */
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    _fail(file, line);
    abort();
}

void test_fail_errno(const char *file, int line, const char *condition)
{
    test_fail_at(file, line, "%s: %s", condition, strerror(errno));
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    REQUIRE(length >= 0);
    return text;
}

const char **test_join(const char *const *first, const char *const *second,
                       const char *const *third)
{
    const char *const *lists[] = { first, second, third };
    const char **joined = NULL;
    size_t count = 0, capacity = 0;

    for (size_t i = 0; i < ARRAY_LEN(lists); i++) {
        for (const char *const *word = lists[i]; word && *word; word++) {
            joined = memory_reserve(joined, &capacity, count + 2, sizeof *joined);
            joined[count++] = *word;
        }
    }
    return joined;
}

bool test_matches(const char *text, const char *pattern)
{
    regex_t regex;

    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NEWLINE | REG_NOSUB) != 0)
        test_fail("/%s/ is not a regular expression", pattern);
    bool found = regexec(&regex, text, 0, NULL, 0) == 0;
    regfree(&regex);
    return found;
}

void test_match(const char *text, const char *pattern, bool wanted, const char *file, int line)
{
    if (test_matches(text, pattern) != wanted)
        test_fail_at(file, line, "%s /%s/ in:\n%s", wanted ? "no" : "an unwanted", pattern, text);
}
