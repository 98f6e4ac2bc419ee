/* h2oviz verify --save FOLDER/ */
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "support/command.h"
#include "support/scratch.h"

static void hand_in(const char *folder, const char *student, const char *name, const char *sample)
{
    char *own = file_join(folder, student), *text = scratch_read(".", sample);
    struct error error;
    assert_true(file_make_folder(own, ACCESSPERMS, &error));
    scratch_write(own, name, text);
    free(text);
    free(own);
}

static void assert_ends(const char *folder, const char *const *arguments, int status,
                        const char *says)
{
    const struct outcome outcome =
        command_run((struct command){ .folder = folder, .arguments = arguments });
    assert_status(outcome, status);
    assert_matches(*outcome.out ? outcome.out : outcome.err, says);
    outcome_free(outcome);
}

static void assert_page(const char *folder, const char *name, const char *const *patterns)
{
    char *page = scratch_read(folder, name);
    for (; *patterns; patterns++)
        assert_matches(page, *patterns);
    free(page);
}

static bool exists(const char *folder, const char *name)
{
    char *path = file_join(folder, name);
    const bool found = access(path, F_OK) == 0;
    free(path);
    return found;
}

static void each_student_gets_a_page_and_a_failure_that_replays(void **state)
{
    hand_in(*state, "ann", "a.c", "assets/exercises/01-gates.c");
    hand_in(*state, "bo b", "a.c", "assets/exercises/02-more-water.c");
    hand_in(*state, ".", "ann_a.c", "tests/solutions/ok_monitor.c");
    hand_in(*state, ".", "fork.c", "tests/solutions/refused_fork.c");
    scratch_write(*state, "typo.c", "void hydrogen(void)\n{\n    misspelt++;\n}\n");
    assert_ends(*state,
                LIST("verify", "ann/a.c", "bo b/a.c", "./ann_a.c", "fork.c", "typo.c", "ann/a.py",
                     "--molecules", "2", "--save", "term/marks/"),
                STATUS_USAGE, "feedback.* term/marks/");
    char *marks = file_join(*state, "term/marks");
    assert_page(marks, "ann_a.c.txt",
                LIST("^Feedback on ann/a.c", "^FAIL", "BROKEN +Each molecule is two H and one O",
                     "^ +28 \\| sem_wait\\(&h_gate\\);$", "h2oviz ann_a.c.yaml --strategy a.c$",
                     "h2oviz term/marks/ann_a.c.yaml --strategy ann/a.c$"));
    assert_page(marks, "bo b_a.c.txt",
                LIST("O2 waits at line [0-9]+ for a post to o_gate", "'bo b_a.c.yaml' --strategy"));
    assert_page(marks, "ann_a.c-2.txt", LIST("^PASS", "Advice .*quorum", "up to 2 molecules"));
    assert_page(marks, "fork.c.txt", LIST("^NOT CHECKED", "Uses fork", "^ +34 \\| .*fork\\(\\)"));
    assert_page(marks, "typo.c.txt", LIST("^NOT CHECKED", "typo.c:3:.*misspelt"));
    assert_page(marks, "ann_a.py.txt", LIST("^NOT CHECKED", "No such file"));
    assert_false(exists(marks, "ann_a.c-2.yaml") || exists(marks, "fork.c.yaml"));
    free(marks);
    assert_ends(*state, LIST("run", "term/marks/ann_a.c.yaml", "--strategy", "ann/a.c"),
                STATUS_BROKEN, "broken +composition");
    assert_ends(*state, LIST("run", "term/marks/bo b_a.c.yaml", "--strategy", "bo b/a.c"),
                STATUS_BROKEN, "broken +progress");
}

static void no_student_in_a_folder_goes_unnoticed(void **state)
{
    hand_in(*state, "class/ann/h2o/src", "a.c", "tests/solutions/ok_barrier.c");
    hand_in(*state, "class/bob", "a.zip", "tests/solutions/ok_barrier.c");
    hand_in(*state, "class/cy", "a.c", "tests/progress/version-1.json");
    const struct outcome outcome = command_run((struct command){
        .folder = *state,
        .arguments = LIST("verify", "class", "--molecules", "1", "--quiet", "--save", "marks/") });
    assert_matches(outcome.out, "^class/ann/h2o/src/a.c +pass");
    assert_string_equal(outcome.err,
                        "class/bob: has no C, C++, Python or Java file, so it is left out\n");
    assert_page(*state, "marks/class_cy_a.c.txt", LIST("^a.c:[0-9:]+ error"));
    outcome_free(outcome);
    assert_ends(*state, LIST("verify", "class/bob"), STATUS_USAGE, "folder with no C, ");
}

static void marking_again_leaves_no_old_failure(void **state)
{
    const char *const *mark =
        LIST("verify", "a.c", "--molecules", "2", "--spurious", "--save", ".");
    hand_in(*state, ".", "a.c", "assets/exercises/01-gates.c");
    assert_ends(*state, mark, STATUS_BROKEN, "a.c: fail");
    assert_page(*state, "a.c.txt", LIST("h2oviz a.c --spurious$"));
    assert_true(exists(*state, "a.c.yaml"));
    hand_in(*state, ".", "a.c", "tests/solutions/ok_barrier.c");
    assert_ends(*state, mark, STATUS_PASS, "a.c: pass");
    assert_page(*state, "a.c.txt", LIST("^PASS"));
    assert_false(exists(*state, "a.c.yaml"));
}

static void a_bad_place_is_refused_before_any_search(void **state)
{
    scratch_write(*state, "taken", "");
    assert_ends(*state, LIST("verify", "a.c", "--save", "taken/"), STATUS_USAGE, "Not a directory");
    assert_ends(*state, LIST("verify", "a.c", "b.c", "--save", "marks"), STATUS_USAGE, "FOLDER/");
    assert_ends(*state, LIST("verify", "--save", "marks/"), STATUS_USAGE, "name the files");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_student_gets_a_page_and_a_failure_that_replays),
        SCRATCH_TEST(no_student_in_a_folder_goes_unnoticed),
        SCRATCH_TEST(marking_again_leaves_no_old_failure),
        SCRATCH_TEST(a_bad_place_is_refused_before_any_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
