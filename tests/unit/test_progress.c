/* The progress file: what it keeps, and what it must leave alone. */
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/process.h"
#include "support/scratch.h"
#include "ui/course/progress.h"

static void finish_lesson(const char *folder, const char *name)
{
    struct progress *progress = progress_open(folder);
    progress_finish(progress, PROGRESS_LESSON, name, 0);
    progress_close(progress);
}

static void version_1_opens_whole_and_survives_a_write(void **state)
{
    char *fixture = scratch_read("tests/progress", "version-1.json");
    scratch_write(*state, "progress.json", fixture);
    free(fixture);
    finish_lesson(*state, "crowd");

    struct progress *progress = progress_open(*state);
    assert_null(progress_problem(progress));
    assert_true(progress_finished(progress, PROGRESS_LESSON, "crowd"));
    assert_true(progress_finished(progress, PROGRESS_LESSON, "third-hydrogen"));
    assert_true(progress_finished(progress, PROGRESS_LESSON, "/home/lecturer/course/2-gates.yaml"));
    assert_true(progress_finished(progress, PROGRESS_EXERCISE, "first-repair"));
    assert_false(progress_finished(progress, PROGRESS_CHALLENGE, "third-hydrogen"));
    assert_int_equal(progress_best_steps(progress, PROGRESS_CHALLENGE, "break-the-barrier"), 12);
    progress_close(progress);
}

static void keys_that_are_unknown_are_kept(void **state)
{
    scratch_write(*state, "progress.json",
                  "{\"version\": 1, \"later\": [7], \"lessons\": {\"a\": {\"when\": 8}}}");
    finish_lesson(*state, "b");
    char *text = scratch_read(*state, "progress.json");
    assert_matches(text, "\"later\"");
    assert_matches(text, "\"when\": 8");
    assert_matches(text, "\"b\"");
    free(text);
}

static void two_copies_keep_the_lower_count(void **state)
{
    struct progress *one = progress_open(*state), *other = progress_open(*state);
    progress_finish(one, PROGRESS_CHALLENGE, "c", 20);
    progress_finish(one, PROGRESS_CHALLENGE, "c", 9);
    progress_finish(other, PROGRESS_CHALLENGE, "c", 14);
    progress_finish(other, PROGRESS_LESSON, "l", 0);
    assert_int_equal(progress_best_steps(other, PROGRESS_CHALLENGE, "c"), 9);
    progress_refresh(one);
    assert_true(progress_finished(one, PROGRESS_LESSON, "l"));
    assert_int_equal(progress_best_steps(one, PROGRESS_CHALLENGE, "c"), 9);
    progress_close(one);
    progress_close(other);
}

static void copies_that_write_at_once_lose_nothing(void **state)
{
    enum { COPIES = 3, EACH = 8 };
    char *folder = test_format("%s/not/made/yet", (char *)*state), name[16];
    pid_t copies[COPIES];
    for (int copy = 0; copy < COPIES; copy++) {
        REQUIRE((copies[copy] = fork()) >= 0);
        if (copies[copy])
            continue;
        struct progress *progress = progress_open(folder);
        for (int i = 0; i < EACH; i++) {
            snprintf(name, sizeof name, "%d", copy * EACH + i);
            progress_finish(progress, PROGRESS_LESSON, name, 0);
        }
        progress_close(progress);
        _exit(0);
    }
    for (int copy = 0; copy < COPIES; copy++)
        assert_int_equal(process_wait(copies[copy]), 0);
    struct progress *progress = progress_open(folder);
    for (int i = 0; i < COPIES * EACH; i++) {
        snprintf(name, sizeof name, "%d", i);
        assert_true(progress_finished(progress, PROGRESS_LESSON, name));
    }
    progress_close(progress);
    free(folder);
}

static void a_damaged_or_newer_file_is_not_overwritten(void **state)
{
    static const char *const files[][2] = {
        { "{\"version\": 1,\n\"lessons\": {\"a\": {},}}", "damaged at line 2" },
        { "{\"version\": 1, \"lessons\": {\"a\"", "damaged" },
        { "[]", "damaged" },
        { "{\"lessons\": {}}", "damaged" },
        { "{\"version\": 1, \"lessons\": [\"a\"]}", "damaged" },
        { "{\"version\": 1, \"lessons\": {\"a\": true}}", "damaged" },
        { "{\"version\": 1, \"challenges\": {\"a\": {\"steps\": -1}}}", "damaged" },
        { "{\"version\": 1, \"lessons\": {}, \"lessons\": {}}", "damaged" },
        { "{\"version\": 2}", "newer" },
    };
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        scratch_write(*state, "progress.json", files[i][0]);
        struct progress *progress = progress_open(*state);
        assert_matches(progress_problem(progress), files[i][1]);
        progress_finish(progress, PROGRESS_LESSON, "b", 0);
        assert_true(progress_finished(progress, PROGRESS_LESSON, "b"));
        progress_close(progress);
        char *text = scratch_read(*state, "progress.json");
        assert_string_equal(text, files[i][0]);
        free(text);
    }
}

static void a_file_that_was_emptied_or_saved_by_an_editor_is_kept_up(void **state)
{
    static const char *const files[] = { "\ufeff{\"version\": 1,\r\n\"lessons\": {\"a\": {}}}\r\n",
                                         "", "\n" };
    for (size_t i = 0; i < ARRAY_LEN(files); i++) {
        scratch_write(*state, "progress.json", files[i]);
        struct progress *progress = progress_open(*state);
        progress_finish(progress, PROGRESS_LESSON, "b", 0);
        assert_null(progress_problem(progress));
        progress_close(progress);
        progress = progress_open(*state);
        assert_int_equal(progress_finished(progress, PROGRESS_LESSON, "a"), i == 0);
        assert_true(progress_finished(progress, PROGRESS_LESSON, "b"));
        progress_close(progress);
    }
}

static void what_cannot_be_written_is_written_later(void **state)
{
    char *folder = test_format("%s/h2oviz", (char *)*state);
    scratch_write(*state, "h2oviz", "a file where the folder should be");
    struct progress *progress = progress_open(folder);
    progress_finish(progress, PROGRESS_LESSON, "a", 0);
    assert_matches(progress_problem(progress), "h2oviz/progress.*Not a directory");
    REQUIRE(unlink(folder) == 0);
    progress_close(progress);

    progress = progress_open(folder);
    assert_true(progress_finished(progress, PROGRESS_LESSON, "a"));
    progress_close(progress);
    free(folder);
}

static void a_stopped_copy_that_holds_the_lock_stops_no_other(void **state)
{
    char *path = test_format("%s/progress.lock", (char *)*state);
    const int lock = open(path, O_RDWR | O_CREAT, S_IRWXU);
    REQUIRE(lock >= 0 && flock(lock, LOCK_EX) == 0);
    struct progress *progress = progress_open(*state);
    progress_finish(progress, PROGRESS_LESSON, "a", 0);
    assert_matches(progress_problem(progress), "cannot lock");
    close(lock);
    progress_finish(progress, PROGRESS_LESSON, "b", 0);
    assert_null(progress_problem(progress));
    char *text = scratch_read(*state, "progress.json");
    assert_matches(text, "\"a\"");
    free(text);
    progress_close(progress);
    free(path);
}

static void the_folder_follows_xdg(void **state)
{
    static const char *const cases[][3] = {
        { "/state", "/home", "/state/h2oviz" },
        { "", "/home", "/home/.local/state/h2oviz" },
        { "relative", "/home", "/home/.local/state/h2oviz" },
        { "", "", "" },
    };
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        REQUIRE(setenv("XDG_STATE_HOME", cases[i][0], 1) == 0 &&
                setenv("HOME", cases[i][1], 1) == 0);
        char *folder = progress_usual_folder();
        assert_string_equal(folder ? folder : "", cases[i][2]);
        free(folder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(version_1_opens_whole_and_survives_a_write),
        SCRATCH_TEST(keys_that_are_unknown_are_kept),
        SCRATCH_TEST(two_copies_keep_the_lower_count),
        SCRATCH_TEST(copies_that_write_at_once_lose_nothing),
        SCRATCH_TEST(a_damaged_or_newer_file_is_not_overwritten),
        SCRATCH_TEST(a_file_that_was_emptied_or_saved_by_an_editor_is_kept_up),
        SCRATCH_TEST(what_cannot_be_written_is_written_later),
        SCRATCH_TEST(a_stopped_copy_that_holds_the_lock_stops_no_other),
        cmocka_unit_test(the_folder_follows_xdg),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
