#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/names.h"
#include "base/number.h"
#include "base/random.h"
#include "base/text.h"
#include "support/loading.h"
#include "support/scratch.h"

static void times_read_exactly(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        int64_t micros;
    } cases[] = {
        { "600ms", 600000 },
        { "0.8s", 800000 },
        { "1.5 S", 1500000 },
        { "250", 250000 },
        { "010", 10000 },
        { ".5s", 500000 },
        { "7us", 7 },
        { "7\u00a0\u00b5s", 7 },
        { "0", 0 },
        { "0.0010ms", 1 },
        { "86400s", LONGEST_DELAY },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct error error;
        int64_t micros = -1;
        assert_true(duration_parse(cases[i].text, &micros, &error));
        assert_int_equal(micros, cases[i].micros);
    }
}

static void bad_times_name_the_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "-1s", "negative" },
        { "1,5s", "comma" },
        { "", "expected a time" },
        { "s", "expected a time" },
        { "2min", "us, ms or s" },
        { "1e3", "expected a time" },
        { "0.5us", "finer" },
        { "86400.1s", "limit is 86400s" },
        { "99999999999999999999999s", "too long" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        struct error error;
        int64_t micros = 0;
        assert_false(duration_parse(cases[i][0], &micros, &error));
        assert_error_has(&error, cases[i][1]);
    }
}

static void any_time_reads_back(void **state)
{
    (void)state;
    assert_string_equal(duration_format(0).text, "0ms");
    assert_string_equal(duration_format(250).text, "250us");
    assert_string_equal(duration_format(600000).text, "600ms");
    assert_string_equal(duration_format(1500000).text, "1.5s");
    assert_string_equal(duration_format(10000000).text, "10s");
    for (uint64_t i = 0; i < 5000; i++) {
        const int64_t micros = (int64_t)(random_draw(1, DRAW_TEST, i) >> (5 + i % 59));
        struct error error;
        int64_t read = -1;
        assert_true(duration_parse_clock(duration_format(micros).text, &read, &error));
        assert_int_equal(read, micros);
    }
}

static void numbers_are_decimal_digits_in_range(void **state)
{
    (void)state;
    struct error error;
    uint64_t value = 0;
    assert_true(number_parse("010", 1, 10, &value, &error));
    assert_int_equal(value, 10);
    assert_true(number_parse("18446744073709551615", 0, UINT64_MAX, &value, &error));
    assert_int_equal(value, UINT64_MAX);
    assert_false(number_parse("18446744073709551616", 0, UINT64_MAX, &value, &error));
    static const char *const bad[] = { "", "0", "11", "-1", "1,5", "1.0", "10ms", "0x1", " 1" };
    for (size_t i = 0; i < ARRAY_LEN(bad); i++)
        assert_false(number_parse(bad[i], 1, 10, &value, &error));
}

static void names_ignore_case_and_hint(void **state)
{
    (void)state;
    struct error error;
    assert_int_equal(names_find(loading_strategies, "No_Gates", "strategy", &error), 1);
    static const char *const cases[][2] = {
        { "barier", "unknown strategy \"barier\"; did you mean \"barrier\"?" },
        { "no-gaets", "did you mean \"no-gates\"?" },
        { "gates", "did you mean \"no-gates\"?" },
        { "xyz", "the choices are barrier, no-gates" },
        { "", "the choices are" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        assert_int_equal(names_find(loading_strategies, cases[i][0], "strategy", &error), -1);
        assert_error_has(&error, cases[i][1]);
    }
}

static void text_loses_only_what_a_terminal_would_act_on(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "H\u2082O \U0001f4a7\n", "H\u2082O \U0001f4a7\n" },
        { "\033[2J\a\x7f", "?[2J??" },
        { "a\tb\r\nc\r", "a b\nc?" },
        { "\xc2\x9b|\xe2\x80\xae|\xe2\x80\xac", "?|?|?" },
        { "\xff|\xc0\xaf|\xed\xa0\x80|\xe2\x82", "?|??"
                                                 "|???"
                                                 "|??" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *text = memory_string(cases[i][0]);
        text_clean(text);
        assert_string_equal(text, cases[i][1]);
        free(text);
    }
}

static void assert_file_holds(const char *path, const char *expected)
{
    struct error error;
    size_t size = 0;
    char *text = file_read(path, strlen(expected), &size, &error);
    assert_non_null(text);
    assert_string_equal(text, expected);
    assert_int_equal(size, strlen(expected));
    free(text);
}

/* A limit on file size fails a write part-way, as a full disk does. */
static bool write_to_full_disk(const char *path, struct error *error)
{
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 2, usual.rlim_max }), 0);
    const bool written = file_write(path, "longer", 6, FILE_REPLACE, error);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    return written;
}

static void files_are_written_whole_or_not_at_all(void **state)
{
    const char *folder = *state;
    assert_int_equal(chdir(folder), 0);
    struct error error;
    struct stat status;
    size_t size = 0;

    umask(022);
    assert_true(file_write("a", "one", 3, FILE_KEEP_EXISTING, &error));
    assert_int_equal(stat("a", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0644);
    assert_false(file_write("a", "two", 3, FILE_KEEP_EXISTING, &error));
    assert_error_has(&error, "a already exists");
    assert_false(write_to_full_disk("a", &error));
    assert_false(write_to_full_disk("b", &error));
    assert_file_holds("a", "one");

    assert_int_equal(chmod("a", 0600) | symlink("a", "link"), 0);
    assert_true(file_write("link", "two", 3, FILE_REPLACE, &error));
    assert_file_holds("a", "two");
    assert_int_equal(stat("a", &status), 0);
    assert_int_equal(status.st_mode & ACCESSPERMS, 0600);

    assert_false(file_write("missing/a", "", 0, FILE_REPLACE, &error));
    assert_null(file_read("a", 2, &size, &error));
    assert_error_has(&error, "limit of 2 bytes");
    assert_null(file_read(".", 2, &size, &error));
    assert_error_has(&error, "directory");

    glob_t temporaries;
    assert_int_equal(glob(".h2oviz*", 0, NULL, &temporaries), GLOB_NOMATCH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_read_exactly),
        cmocka_unit_test(bad_times_name_the_cause),
        cmocka_unit_test(any_time_reads_back),
        cmocka_unit_test(numbers_are_decimal_digits_in_range),
        cmocka_unit_test(names_ignore_case_and_hint),
        cmocka_unit_test(text_loses_only_what_a_terminal_would_act_on),
        SCRATCH_TEST(files_are_written_whole_or_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
