/* Files that are not in LeetCode's shape, and the library calls that whole programs make. */
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "support/command.h"
#include "support/scratch.h"

#define PROGRAM(name) ("tests/programs/" name ".c")

static void the_refusal_prints_a_command_that_works(void **state)
{
    (void)state;
    static const char *const cases[][7] = {
        { PROGRAM("prints_its_bond"), "--hydrogen h_atom", "--oxygen o_atom", "--bond 11" },
        { PROGRAM("counts_from_argv"), "--hydrogen HydrogenThread", "--oxygen OxygenThread",
          "--bond bond" },
        { PROGRAM("reaction"), "--hydrogen reaction_h", "--oxygen reaction_o",
          "--setup reaction_init", "--bond-all make_water" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char words[5][64] = { "" }, printed[300] = "h2oviz verify ";
        const char *arguments[9] = { "verify", "--molecules=2" };
        for (size_t k = 0; cases[i][k]; k++) {
            text_append(printed, sizeof printed, "%s%s", k ? " " : "", cases[i][k]);
            text_append(words[k], sizeof words[k], "%s", cases[i][k]);
            if (k)
                words[k][strcspn(words[k], " ")] = '=';
            arguments[2 + k] = words[k];
        }
        assert_outcome(RUN("verify", cases[i][0]), STATUS_USAGE, printed);
        assert_outcome(command_run((struct command){ .arguments = arguments }), STATUS_PASS,
                       "progress +ok");
    }
}

static void a_pass_says_what_of_main_is_not_checked(void **state)
{
    assert_outcome(RUN("verify", "--molecules=1", "tests/solutions/ok_set_up_in_main.c"),
                   STATUS_PASS, "^Not checked: .*some races between main\\(\\) and the atoms");
    scratch_write(
        *state, "peeks.c",
        "int made; void hydrogen(void) { releaseHydrogen(); }\n"
        "void oxygen(void) { made++; releaseOxygen(); } int main(void) { return made; }\n");
    assert_outcome(command_run((struct command){
                       .arguments = LIST("verify", "--molecules=1", "peeks.c"), .folder = *state }),
                   STATUS_PASS, "^Not checked: .*main\\(\\), since it is not run");
}

static void a_misplaced_bond_is_no_failure(void **state)
{
    scratch_write(*state, "mine.c",
                  "void say(void) {}\nvoid hydrogen(void) { say(); say(); }\n"
                  "void oxygen(void) { say(); }\n");
    assert_outcome(command_run((struct command){
                       .arguments = LIST("verify", "--bond=say", "mine.c"), .folder = *state }),
                   STATUS_INCONCLUSIVE, "bonds twice in one thread. Check --bond");
    scratch_write(*state, "late.c",
                  "sem_t s; void *hydrogen(void *p) { releaseHydrogen(); return p; }\n"
                  "void *oxygen(void *p) { sem_trywait(&s); releaseOxygen(); return p; }\n"
                  "void *late(void *p) { usleep(9); return hydrogen(p); }\n"
                  "int main(void) { pthread_t t; sem_init(&s, 0, 1);\n"
                  "for (int i = 0; i < 8; i++) pthread_create(&t, 0, i % 3 ? hydrogen : oxygen, 0);"
                  "pthread_create(&t, 0, late, 0); pthread_join(t, 0); }\n");
    assert_outcome(
        command_run((struct command){ .arguments = LIST("verify", "late.c"), .folder = *state }),
        STATUS_INCONCLUSIVE, "^Stopped at");
}

static void printed_commands_quote_their_paths(void **state)
{
    char *source = scratch_read(".", PROGRAM("prints_its_bond"));
    strstr(source, "door_h, 0, 2")[strlen("door_h, 0, ")] = '3';
    scratch_write(*state, "jo's.c", source);
    char *mine = test_format("%s/jo's.c", (char *)*state),
         *saved = test_format("%s/my run.yaml", (char *)*state);
    assert_outcome(RUN("verify", mine), STATUS_USAGE, "h2oviz verify '.*/jo'.''s.c' --hydrogen");
    assert_outcome(RUN("verify", mine, "--hydrogen=h_atom", "--oxygen=o_atom", "--bond=printf",
                       "--molecules=2", "--save", saved),
                   STATUS_BROKEN, "h2oviz '.*/my run.yaml' --strategy '.*/jo'.''s.c'$");
    free(saved);
    free(mine);
    free(source);
}

static void a_saved_failure_remembers_the_options(void **state)
{
    char *source = scratch_read(".", PROGRAM("prints_its_bond"));
    strstr(source, "door_h, 0, 2")[strlen("door_h, 0, ")] = '3';
    scratch_write(*state, "mine.c", source);
    char *mine = test_format("%s/mine.c", (char *)*state),
         *saved = test_format("%s/run.yaml", (char *)*state);
    assert_outcome(RUN("verify", mine, "--hydrogen=h_atom", "--oxygen=o_atom()", "--bond=printf",
                       "--molecules=2", "--save", saved),
                   STATUS_BROKEN, "composition +broken");
    assert_outcome(RUN("run", saved, "--strategy", mine, "--quiet"), STATUS_BROKEN,
                   "broken +composition");
    free(saved);
    free(mine);
    free(source);
}

static void atoms_get_the_arguments_that_main_made_and_no_more(void **state)
{
    (void)state;
    assert_outcome(RUN("verify", PROGRAM("own_arguments"), "--molecules", SEARCH_BOUND("2", "1")),
                   STATUS_PASS, "race +ok");
    assert_outcome(
        RUN("run", "--strategy", PROGRAM("own_arguments"), "--arrivals=HHOHHO", "--free"),
        STATUS_PASS, "pass");
    assert_outcome(RUN("run", "--strategy", PROGRAM("own_arguments"), "--arrivals=HHHHHO"),
                   STATUS_INCONCLUSIVE, "makes too few");
}

static void a_wrong_option_is_explained(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "--bond=2", "line 2 cannot be where atoms bond" },
        { "--bond=bnod", "no function bnod" },
        { "--bond=11;12", "--bond: expected functions or line numbers" },
        { "--setup=start", "no function start" },
        { "--oxygen=h_atom", "name the same" },
        { "--oxygen=-Wl,x", "--oxygen: expected the name of a function" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        assert_outcome(RUN("verify", PROGRAM("prints_its_bond"), "--hydrogen=h_atom",
                           "--oxygen=o_atom", cases[i][0]),
                       STATUS_USAGE, cases[i][1]);
    assert_outcome(RUN("run", "--arrivals=HHO", "--bond=3"), STATUS_USAGE,
                   "--bond names a part of your own file");
}

static void library_calls_give_what_glibc_gives(void **state)
{
    const char *path = PROGRAM("libc_results");
    char *native = test_format("cc -pthread %s -lm -o %s/native && %s/native >/dev/null 2>&1", path,
                               (char *)*state, (char *)*state);
    assert_int_equal(system(native), 0); // NOLINT(cert-env33-c)
    assert_outcome(RUN("verify", path, "--molecules=1"), STATUS_PASS, "crash +ok");
    assert_outcome(RUN("run", "--strategy", path, "--arrivals=HHO"), STATUS_PASS,
                   "takes \"lock\" for writing");
    assert_outcome(RUN("run", "--strategy", path, "--arrivals=HHO", "--free"), STATUS_PASS, "pass");
    free(native);
}

static void a_barrier_may_be_made_anew_on_free_threads(void **state)
{
    (void)state;
    assert_outcome(RUN("run", "--strategy", "tests/solutions/ok_barrier_made_anew.c",
                       "--arrivals=HHO", "--repeat=300", "--free", "--quiet"),
                   STATUS_PASS, "pass");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_refusal_prints_a_command_that_works),
        SCRATCH_TEST(a_pass_says_what_of_main_is_not_checked),
        SCRATCH_TEST(a_misplaced_bond_is_no_failure),
        SCRATCH_TEST(printed_commands_quote_their_paths),
        SCRATCH_TEST(a_saved_failure_remembers_the_options),
        cmocka_unit_test(atoms_get_the_arguments_that_main_made_and_no_more),
        cmocka_unit_test(a_wrong_option_is_explained),
        SCRATCH_TEST(library_calls_give_what_glibc_gives),
        cmocka_unit_test(a_barrier_may_be_made_anew_on_free_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
