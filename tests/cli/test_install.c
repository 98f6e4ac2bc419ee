/* `make install`, and an outside client built against what it installs. */
#include <stdlib.h>
#include <unistd.h>

#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

/* Runs a script from the top of the repository, with the scratch folder as $1. It must succeed. */
static char *shell(const char *folder, const char *script)
{
    int output[2];
    REQUIRE(pipe(output) == 0);
    const pid_t child = fork();
    if (child == 0) {
        dup2(output[1], STDOUT_FILENO);
        dup2(output[1], STDERR_FILENO);
        process_become(LIST("sh", "-euc", script, "sh", folder), NULL, NULL);
    }
    close(output[1]);
    char *text = scratch_drain(output[0]);
    if (process_wait(child) != 0)
        test_fail("%s\nfailed:\n%s", script, text);
    return text;
}

static void a_client_builds_against_the_installed_library_as_c_and_cxx(void **state)
{
    free(shell(*state, "make install-library BUILD=\"$1/build\" PREFIX=\"$1/usr\""));
    char *printed = shell(
        *state, "cp assets/client.c \"$1\"; cd \"$1\"; export PKG_CONFIG_PATH=usr/lib/pkgconfig\n"
                "flags=\"-Wall -Wextra -Werror $(pkg-config --cflags --libs h2osync)\"\n"
                "cc -std=c11 -pedantic -o c client.c $flags && ./c\n"
                "c++ -o cxx -x c++ client.c -x none $flags && ./cxx");
    assert_matches(printed, "^(HHO|HOH|OHH){4}\n(HHO|HOH|OHH){4}$");
    free(printed);

    char *symbols =
        shell(*state, "nm -g --defined-only -j \"$1/usr/lib/libh2osync.a\" | sort | xargs");
    assert_matches(symbols, "^h2osync_close h2osync_free h2osync_hydrogen h2osync_join "
                            "h2osync_join_until h2osync_new h2osync_oxygen h2osync_submit$");
    free(symbols);
}

static void destdir_stages_the_files_and_uninstall_removes_them(void **state)
{
    char *printed = shell(
        *state, "make -s install-library BUILD=\"$1/build\" DESTDIR=\"$1/a stage\" PREFIX=/opt/w\n"
                "cat \"$1/a stage/opt/w/lib/pkgconfig/h2osync.pc\"\n"
                "make -s uninstall DESTDIR=\"$1/a stage\" PREFIX=/opt/w\n"
                "echo left: $(find \"$1/a stage\" -type f)");
    assert_matches(printed, "^prefix=/opt/w$");
    assert_matches(printed, "^left:$");
    free(printed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_client_builds_against_the_installed_library_as_c_and_cxx),
        SCRATCH_TEST(destdir_stages_the_files_and_uninstall_removes_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
