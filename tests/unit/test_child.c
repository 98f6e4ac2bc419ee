/* What a parent learns of a child's end. */
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/child.h"
#include "base/memory.h"
#include "base/sanitizer.h"
#include "support/scratch.h"
#include "support/test.h"

static void exit_with_one(int socket, void *context)
{
    (void)socket, (void)context;
    _exit(1);
}

static void lack_memory(int socket, void *context)
{
    (void)socket, (void)context;
    free(memory_checked(NULL));
}

static void be_killed(int socket, void *context)
{
    (void)socket, (void)context;
    raise(SIGKILL);
}

static struct child_ending ending_of(void (*work)(int socket, void *context))
{
    struct child child;
    struct error error;
    REQUIRE(child_start(&child, work, NULL, CHILD_SILENT, &error));
    return child_ending(child_reap(&child, true));
}

static void only_a_lack_of_memory_is_called_one(void **state)
{
    (void)state;
    assert_matches(ending_of(lack_memory).text, "^out of memory$");
    assert_matches(ending_of(exit_with_one).text, "^exit status 1$");
    assert_matches(ending_of(be_killed).text, "^Killed$");
}

static void overflow(int socket, void *context)
{
    (void)context;
    volatile int most = INT_MAX;
    most = most + socket;
}

static void a_sanitizers_report_is_not_silenced(void **state)
{
    (void)state;
    if (!ADDRESS_SANITIZER)
        skip();
    const int usual = dup(STDERR_FILENO), caught = memfd_create("test", 0);
    REQUIRE(usual >= 0 && caught >= 0 && dup2(caught, STDERR_FILENO) >= 0);
    const struct child_ending ending = ending_of(overflow);
    REQUIRE(dup2(usual, STDERR_FILENO) >= 0 && close(usual) == 0 &&
            lseek(caught, 0, SEEK_SET) == 0);
    char *printed = scratch_drain(caught);
    assert_matches(printed, "runtime error: signed integer overflow");
    assert_matches(ending.text, "^exit status 1$");
    free(printed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_lack_of_memory_is_called_one),
        cmocka_unit_test(a_sanitizers_report_is_not_silenced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
