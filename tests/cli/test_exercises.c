/* h2oviz exercises: each fails as it is written, and passes once repaired. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/embedded.h"
#include "support/command.h"
#include "support/scratch.h"

/* A repair replaces the first `wrong` with `right`. With no `wrong`, `right` names a whole file. */
static const struct repair {
    const char *name, *broken, *wrong, *right;
} repairs[] = {
    { "01-gates.c", "composition", "&h_gate, 0, 3", "&h_gate, 0, 2" },
    { "02-more-water.c", "progress", "releaseOxygen();", "releaseOxygen(); sem_post(&o_gate);" },
    { "03-one-at-a-time.c", "boundary", "sem_post(&h_gate);\n    releaseHydrogen();",
      "releaseHydrogen(); sem_post(&h_gate);" },
    { "01-gates.cpp", "composition", "h_gate{ 3 }", "h_gate{ 2 }" },
    { "02-more-water.cpp", "progress", "releaseOxygen();", "releaseOxygen(); o_gate.release();" },
    { "03-one-at-a-time.cpp", "boundary", "h_gate.release();\n        releaseHydrogen();",
      "releaseHydrogen(); h_gate.release();" },
    { "01-gates.py", "composition", "Semaphore(3)", "Semaphore(2)" },
    { "02-more-water.py", "progress", "releaseOxygen()", "releaseOxygen(); self.o_gate.release()" },
    { "03-one-at-a-time.py", "boundary", "self.h_gate.release()\n        releaseHydrogen()",
      "releaseHydrogen(); self.h_gate.release()" },
    { "04-taking-turns.c", "boundary", "sem_wait(&o_turn);",
      "sem_wait(&o_turn); sem_wait(&o_turn);" },
    { "05-counting.c", "race", "bonded++;\n    pthread_mutex_lock(&lock);",
      "pthread_mutex_lock(&lock); bonded++;" },
    { "06-monitor.c", "composition", "if (hydrogens == 2)", "while (hydrogens == 2)" },
    { "07-two-benches.c", "progress", "signal(&h_turn)", "broadcast(&h_turn)" },
    { "08-statistics.c", "progress", "pthread_mutex_lock(&lock);\n    sem_wait(&h_gate);",
      "sem_wait(&h_gate); pthread_mutex_lock(&lock);" },
    { "09-side-by-side.c", "boundary", "started < 2", "finished < 2" },
    { "10-two-locks.c", "progress", "lock(&o_lock);\n    pthread_mutex_lock(&h_lock);",
      "lock(&h_lock); pthread_mutex_lock(&o_lock);" },
    { "11-textbook.c", "boundary", "pthread_barrier_wait(&barrier);\n    releaseHydrogen();",
      "releaseHydrogen(); pthread_barrier_wait(&barrier);" },
    { "12-own-barrier.c", "progress",
      "while (waiting < 3)\n        pthread_cond_wait(&all_here, &lock);\n    waiting = 0;",
      "static int round; int mine = round; if (waiting == 3) waiting = 0, round++;"
      "while (round == mine) pthread_cond_wait(&all_here, &lock);" },
    { "13-your-semaphores.c", "composition", NULL, "tests/solutions/ok_oxygen_leads.c" },
    { "01-gates.java", "composition", "Semaphore(3)", "Semaphore(2)" },
    { "02-more-water.java", "progress", "releaseOxygen.run();",
      "releaseOxygen.run(); oGate.release();" },
    { "03-one-at-a-time.java", "boundary", "hGate.release();\n        releaseHydrogen.run();",
      "releaseHydrogen.run(); hGate.release();" },
    { "14-your-monitor.c", "composition", NULL, "tests/solutions/ok_monitor.c" },
};

static const struct repair *repair_of(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(repairs); i++)
        if (strcmp(repairs[i].name, name) == 0)
            return &repairs[i];
    test_fail("%s has no repair", name);
}

static char *repaired(const struct embedded *exercise)
{
    const struct repair *repair = repair_of(exercise->name);
    if (!repair->wrong)
        return scratch_read(".", repair->right);
    const char *wrong = strstr(exercise->text, repair->wrong);
    if (!wrong)
        test_fail("%s does not have %s", exercise->name, repair->wrong);
    return test_format("%.*s%s%s", (int)(wrong - exercise->text), exercise->text, repair->right,
                       wrong + strlen(repair->wrong));
}

static struct outcome run_in(const char *folder, const char *const *arguments)
{
    return command_run((struct command){ .folder = folder, .arguments = arguments });
}

static void each_fails_and_its_repair_passes(void **state)
{
    for (const struct embedded *exercise = embedded_exercises; exercise->name; exercise++) {
        const char *const *verify = LIST("verify", exercise->name, "--json", "--molecules", "3");
        scratch_write(*state, exercise->name, exercise->text);
        struct outcome outcome = run_in(*state, verify);
        assert_status(outcome, STATUS_BROKEN);
        char *broken = test_format("\"%s\": ?\"broken\"", repair_of(exercise->name)->broken);
        assert_matches(outcome.out, broken);
        free(broken);
        outcome_free(outcome);

        char *text = repaired(exercise);
        scratch_write(*state, exercise->name, text);
        free(text);
        outcome = run_in(*state, verify);
        assert_status(outcome, STATUS_PASS);
        outcome_free(outcome);
    }
}

static void they_are_written_whole_and_never_over_anything(void **state)
{
    struct outcome outcome = run_in(*state, LIST("exercises", "my course/lab/"));
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "Wrote 14 exercises");
    assert_matches(outcome.out, "h2oviz 'my course/lab/01-gates.c'$");
    outcome_free(outcome);

    char *lab = test_format("%s/my course/lab", (char *)*state);
    char *third = test_format("%s/03-one-at-a-time.c", lab);
    char *fourth = test_format("%s/04-taking-turns.c", lab);
    scratch_write(lab, "01-gates.c", "mine");
    REQUIRE(unlink(third) == 0 && unlink(fourth) == 0 && symlink("nowhere", fourth) == 0);
    outcome = RUN("exercises", lab);
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, "Wrote 1 exercise\\.\nKept 13 ");
    char *kept = scratch_read(lab, "01-gates.c"), *fresh = scratch_read(lab, "03-one-at-a-time.c");
    char *original = scratch_read("assets/exercises", "03-one-at-a-time.c");
    assert_string_equal(kept, "mine");
    assert_string_equal(fresh, original);
    assert_int_not_equal(access(fourth, F_OK), 0);
    char *texts[] = { lab, third, fourth, kept, fresh, original };
    for (size_t i = 0; i < ARRAY_LEN(texts); i++)
        free(texts[i]);
    outcome_free(outcome);
}

static void assert_refused(const char *folder, const char *const *arguments, const char *why)
{
    const struct outcome outcome = run_in(folder, arguments);
    assert_status(outcome, STATUS_USAGE);
    assert_matches(outcome.err, why);
    outcome_free(outcome);
}

static void bad_usage_is_explained(void **state)
{
    scratch_write(*state, "taken", "");
    assert_refused(*state, LIST("exercises"), "name a folder");
    assert_refused(*state, LIST("exercises", "taken"), "taken: Not a directory");
    assert_refused(*state, LIST("exercises", "lab", "--language", "pyton"), "mean \"python\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_fails_and_its_repair_passes),
        SCRATCH_TEST(they_are_written_whole_and_never_over_anything),
        SCRATCH_TEST(bad_usage_is_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
