/* Runs mutants of users' files natively, under ThreadSanitizer and AddressSanitizer, and checks
 * that `verify` calls nothing ok that was seen to break there. For `make native-mutants`. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/events/rule.h"
#include "support/lines.h"
#include "support/mutant.h"
#include "support/process.h"
#include "support/scratch.h"

enum { PRINT_EVERY = 50 };

static const struct sanitizer {
    const char *option, *driver, *rule;
} sanitizers[] = {
    { "-fsanitize=thread", "driver-thread.o", "race" },
    { "-fsanitize=address", "driver-address.o", "crash" },
};

/* 66 is the driver's SANITIZER. `verify` only warns of a foreign unlock, and leaks break no rule.
 */
#define SANITIZER_SETTINGS                                                                         \
    LIST("TSAN_OPTIONS=exitcode=66:halt_on_error=1:symbolize=0:atexit_sleep_ms=0:handle_segv=0:"   \
         "report_mutex_bugs=0:detect_deadlocks=0:report_thread_leaks=0:report_destroy_locked=0",   \
         "ASAN_OPTIONS=exitcode=66:symbolize=0:detect_leaks=0:detect_stack_use_after_return=1")

#define HEADERS                                                                                    \
    "-include", "pthread.h", "-include", "semaphore.h", "-include", "stdlib.h", "-include",        \
        "stdatomic.h", "-include", "stdbool.h"

struct tally {
    size_t wanted;
    char *folder;
    size_t made, run, faults, by_rule[RULE_COUNT], confirmed, withheld, missed;
};

/* What the command prints, for the caller to free; NULL if it fails. */
static char *output_of(const char *const *command, const char *folder)
{
    int ends[2];
    REQUIRE(pipe2(ends, O_CLOEXEC) == 0);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
        process_become(command, SANITIZER_SETTINGS, folder);
    }
    close(ends[1]);
    char *output = scratch_drain(ends[0]);
    if (process_wait(child) == 0)
        return output;
    free(output);
    return NULL;
}

static bool succeeds(const char *const *command, const char *folder)
{
    char *output = output_of(command, folder);
    const bool succeeded = output != NULL;
    free(output);
    return succeeded;
}

static void check_fault(struct tally *tally, const struct mutant *mutant, const char *rule,
                        const char *molecules)
{
    const struct outcome outcome = command_run((struct command){
        .arguments = LIST("verify", "--json", "--timeout=3s", "--molecules", molecules, "mutant.c"),
        .folder = tally->folder });
    json_t *lines = lines_parse(outcome.out);
    const json_t *verdict = lines_verdict(lines);
    const char *state = json_string_value(json_object_get(json_object_get(verdict, "rules"), rule));
    if (!state)
        test_fail("the verdict has no rule \"%s\"", rule);
    const bool covered =
        json_integer_value(json_object_get(verdict, "molecules")) >= strtol(molecules, NULL, 10);
    tally->faults++;
    for (int i = 0; i < RULE_COUNT; i++)
        tally->by_rule[i] += strcmp(rule, rule_names[i]) == 0;
    if (strcmp(state, "broken") == 0) {
        tally->confirmed++;
    } else if (strcmp(state, "ok") != 0 || !covered) {
        tally->withheld++;
    } else {
        char *name = test_format("missed-%zu.c", ++tally->missed);
        scratch_write(tally->folder, name, mutant->source);
        print_error("%s/%s is %s: %s%s broke natively at %s, and verify says ok\n", tally->folder,
                    name, mutant->original, mutant->changes, rule, molecules);
        free(name);
    }
    json_decref(lines);
    outcome_free(outcome);
}

static void print_tally(const struct tally *tally)
{
    print_message("%zu mutants, %zu run under both sanitizers; %zu faults seen:", tally->made,
                  tally->run, tally->faults);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (tally->by_rule[rule])
            print_message(" %s %zu", rule_names[rule], tally->by_rule[rule]);
    print_message("\nverify calls %zu broken, makes no claim on %zu, and calls %zu ok\n",
                  tally->confirmed, tally->withheld, tally->missed);
    fflush(stdout);
}

/* ThreadSanitizer blames even a correct destroy of a barrier, and lets a foreign unlock order
 * nothing. The driver takes a long timed wait for a hang. */
static bool is_unfounded(const struct mutant *mutant, const char *rule)
{
    if (strcmp(rule, "race") == 0)
        return strstr(mutant->source, "pthread_barrier_destroy") ||
               strstr(mutant->original, "foreign_unlock");
    return strcmp(rule, "progress") == 0 && test_matches(mutant->source, "_(timed|clock)[a-z]+\\(");
}

static void try_mutant(void *context, const struct mutant *mutant)
{
    struct tally *tally = context;
    if (tally->made && tally->made % PRINT_EVERY == 0)
        print_tally(tally);
    tally->made++;
    /* ThreadSanitizer does not see C11's locks, and the driver does not run a file's main(). */
    if (strstr(mutant->source, "<threads.h>") || strstr(mutant->original, "_in_main"))
        return;
    scratch_write(tally->folder, "mutant.c", mutant->source);
    for (size_t i = 0; i < ARRAY_LEN(sanitizers); i++) {
        const struct sanitizer *sanitizer = &sanitizers[i];
        if (!succeeds(LIST("cc", "-w", "-pthread", "-Dmain=unused_main", HEADERS, sanitizer->option,
                           "-o", "mutant", "mutant.c", sanitizer->driver),
                      tally->folder))
            return;
        char *seen = output_of(LIST("./mutant", sanitizer->rule), tally->folder), *rest = seen;
        assert_non_null(seen);
        const char *rule = strsep(&rest, " ");
        if (rule && rest && !is_unfounded(mutant, rule))
            check_fault(tally, mutant, rule, strsep(&rest, "\n"));
        free(seen);
    }
    tally->run++;
}

static void verify_calls_no_native_fault_ok(void **state)
{
    struct tally tally = { .wanted = *(size_t *)*state, .folder = scratch_create() };
    char *driver = realpath("tests/mutants/driver.c", NULL);
    for (size_t i = 0; i < ARRAY_LEN(sanitizers); i++)
        assert_true(
            succeeds(LIST("cc", "-c", sanitizers[i].option, "-o", sanitizers[i].driver, driver),
                     tally.folder));
    free(driver);
    mutants_visit(tally.wanted, try_mutant, &tally);
    print_tally(&tally);
    assert_int_equal(tally.missed, 0); /* which leaves the folder to be looked at */
    scratch_remove(tally.folder);
    assert_true(tally.confirmed > 0);
}

int main(int argc, char **argv)
{
    size_t mutants = strtoul(argv[argc - 1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(verify_calls_no_native_fault_ok, &mutants),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
