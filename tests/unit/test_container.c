/* A container's memory limit, from control-group files in a scratch folder. */
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "base/container.h"
#include "base/file.h"
#include "engine/verify/verification.h"
#include "program/api/fault.h"
#include "strategies/catalog.h"
#include "support/scratch.h"
#include "support/test.h"

#define V1 "sys/fs/cgroup/memory/"
#define V2 "sys/fs/cgroup/"

/* `files` has each one's path and then its text. */
static char *root_with(const char *groups, const char *const *files)
{
    char *root = scratch_create();
    const char **all = test_join(LIST("proc/self/cgroup", groups), files, NULL);
    for (const char **file = all; *file; file += 2) {
        char *folder = test_format("%s/%.*s", root, (int)(strrchr(*file, '/') - *file), *file);
        struct error error;
        assert_true(file_make_folder(folder, ACCESSPERMS, &error));
        scratch_write(root, file[0], file[1]);
        free(folder);
    }
    free((void *)all);
    return root;
}

static void check(size_t limit, size_t spare, const char *groups, const char *const *files)
{
    char *root = root_with(groups, files);
    const struct container_memory memory = container_memory(root);
    assert_int_equal(memory.limit, limit);
    assert_int_equal(memory.spare, spare);
    scratch_remove(root);
}

static void the_tightest_limit_is_found(void **state)
{
    (void)state;
    check(900, 770, "0::/\n",
          LIST(V2 "memory.max", "900\n", V2 "memory.stat",
               "inactive_anon 7\nanon 100\nfile 600\nshmem 30\n"));
    check(500, 100, "0::/a/b/c\n",
          LIST(V2 "a/memory.max", "900\n", V2 "a/memory.stat", "anon 800\n", V2 "a/b/memory.max",
               "500\n", V2 "a/b/c/memory.max", "max\n", V2 "other/memory.max", "1\n"));
    check(900, 650, "5:cpu:/\n4:memory:/docker/1f\n0::/\n",
          LIST(V1 "memory.limit_in_bytes", "900\n", V1 "memory.stat",
               "rss 1\ntotal_rss 200\ntotal_rss_huge 9\ntotal_shmem 50\n"));
    check(900, 0, "0::/\n", LIST(V2 "memory.max", "900\n", V2 "memory.stat", "anon 901\n"));
}

static void no_limit_is_no_limit(void **state)
{
    (void)state;
    check(SIZE_MAX, SIZE_MAX, "", NULL);
    check(SIZE_MAX, SIZE_MAX, "0::/a\n", LIST(V2 "a/memory.max", "max\n"));
    check(SIZE_MAX, SIZE_MAX, "4:memory:/\n",
          LIST(V1 "memory.limit_in_bytes", "9223372036854771712\n"));
}

static void search_in(const char *const *files, int molecules, enum result result, const char *stop)
{
    char *root = root_with("0::/\n", files);
    struct error error;
    const struct strategy_names known = catalog_names();
    struct scenario *scenario =
        scenario_load(NULL, &(struct overrides){ .strategy = "barrier" }, known.names, &error);
    assert_non_null(scenario);
    struct verification *verification = verification_start(
        &(struct verify_request){ scenario, .molecules = molecules, .system_root = root }, &error);
    assert_non_null(verification);
    while (!verification_proof(verification)->finished)
        verification_update(verification);
    assert_int_equal(verification_verdict(verification)->result, result);
    assert_matches(verification_proof(verification)->stop.text, stop);
    verification_free(verification);
    scenario_free(scenario);
    scratch_remove(root);
}

static void a_search_ends_inconclusive_and_names_the_limit(void **state)
{
    (void)state;
    search_in(LIST(V2 "memory.max", "3145728\n"), 100, RESULT_INCONCLUSIVE,
              "memory limit of 1 MB, a third of the container's 3 MB");
    search_in(LIST(V2 "memory.max", "536870912\n", V2 "memory.stat", "anon 536000000\n"), 100,
              RESULT_INCONCLUSIVE, "container has nearly reached its memory limit of 512 MB");
    search_in(LIST(V2 "memory.max", "536870912\n"), 2, RESULT_PASS, "^$");
}

static void a_solution_is_not_blamed_when_the_kernel_kills_it(void **state)
{
    (void)state;
    const struct fault_report silent = { .kind = FAULT_CRASH };
    assert_int_equal(fault_diagnose(&silent, W_EXITCODE(0, SIGKILL)).cause, DEATH_OTHER);
    assert_int_equal(fault_diagnose(&silent, W_EXITCODE(0, SIGSEGV)).cause, DEATH_CRASH);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_limit_is_found),
        cmocka_unit_test(no_limit_is_no_limit),
        cmocka_unit_test(a_search_ends_inconclusive_and_names_the_limit),
        cmocka_unit_test(a_solution_is_not_blamed_when_the_kernel_kills_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
