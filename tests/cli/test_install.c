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

    static const char *const listings[] = { "nm -g --defined-only -j libh2osync.a",
                                            "nm -D --defined-only -j libh2osync.so" };
    for (size_t i = 0; i < ARRAY_LEN(listings); i++) {
        char *script = test_format("cd \"$1/usr/lib\"; %s | sort | xargs", listings[i]);
        char *symbols = shell(*state, script);
        assert_matches(symbols, "^h2osync_close h2osync_free h2osync_hydrogen h2osync_join "
                                "h2osync_join_until h2osync_new h2osync_oxygen h2osync_submit$");
        free(symbols);
        free(script);
    }
}

static void clients_run_on_the_shared_library_and_on_the_archive(void **state)
{
    char *printed = shell(
        *state, "make -s install-library BUILD=\"$1/build\" PREFIX=\"$1/usr\"\n"
                "export PKG_CONFIG_PATH=\"$1/usr/lib/pkgconfig\"\n"
                "for library in \"$1/usr/lib/libh2osync.a\" \"$(pkg-config --libs h2osync)\"; do\n"
                "  for client in release/library/client.c library/pending_cancel.c \\\n"
                "      'library/plain_variables.c -fsanitize=thread'; do\n"
                "    cc -o \"$1/client\" tests/$client $(pkg-config --cflags h2osync) $library\n"
                "    \"$1/client\"\n"
                "  done\n"
                "done\n"
                "readelf -d \"$1/client\"");
    assert_matches(printed, "NEEDED.*\\[libh2osync\\.so\\.1\\]");
    free(printed);
}

static void destdir_stages_the_files_and_uninstall_removes_them(void **state)
{
    char *printed = shell(
        *state, "make -s install-library BUILD=\"$1/build\" DESTDIR=\"$1/a stage\" PREFIX=/opt/w\n"
                "cat \"$1/a stage/opt/w/lib/pkgconfig/h2osync.pc\"\n"
                "make -s uninstall DESTDIR=\"$1/a stage\" PREFIX=/opt/w\n"
                "echo left: $(find \"$1/a stage\" ! -type d)");
    assert_matches(printed, "^prefix=/opt/w$");
    assert_matches(printed, "^left:$");
    free(printed);
}

static void the_build_names_a_libcyaml_that_is_too_old(void **state)
{
    char *printed = shell(*state, "for v in 1.2.1 1.3.0 1.10.0; do\n"
                                  "  printf 'Name: n\\nDescription: d\\nVersion: %s\\n' $v "
                                  ">\"$1/libcyaml.pc\"\n"
                                  "  PKG_CONFIG_PATH=$1 make needs-build && echo $v will do\n"
                                  "done");
    assert_matches(printed, "needs libcyaml 1\\.3\\.0 or later, and this system has 1\\.2\\.1");
    assert_no_match(printed, "1\\.2\\.1 will do");
    assert_matches(printed, "^1\\.3\\.0 will do\n1\\.10\\.0 will do$");
    free(printed);
}

static void the_man_page_names_every_command_and_option(void **state)
{
    char *script = test_format(
        "h2oviz='%s'; commands=$(\"$h2oviz\" --help | awk '/^  h2oviz / { print $2 }')\n"
        "for c in '' $commands; do \"$h2oviz\" $c --help; done | grep -oE -- '--[a-z-]+' | sort -u "
        ">\"$1/help\"\n"
        "tr -d '\\\\' <assets/h2oviz.1 | grep -oE -- '--[a-z-]+' | sort -u | diff - \"$1/help\"\n"
        "for c in $commands; do grep -x \".B $c\" assets/h2oviz.1; done",
        process_h2oviz());
    char *printed = shell(*state, script);
    assert_matches(printed, "^\\.B verify$");
    free(printed);
    free(script);
}

static void completion_offers_what_the_program_takes(void **state)
{
    static const char *const cases[][2] = {
        { "ver", "^verify$" },
        { "third", "^third-hydrogen$" },
        { "verify --mol", "^--molecule --molecules$" },
        { "run --mol", "^--molecule$" },
        { "run --strategy no-", "^no-gates no-sync$" },
        { "run --seed ''", "^$" },
        { "verify assets/te", "^(assets/template\\.(c|cpp|py|java) ?){4}$" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *script = test_format(
            "bash -c '. assets/h2oviz.bash; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1))\n"
            "_h2oviz \"$1\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; printf %%s "
            "\"${COMPREPLY[*]}\"' bash '%s' %s",
            process_h2oviz(), cases[i][0]);
        char *printed = shell(*state, script);
        assert_matches(printed, cases[i][1]);
        free(printed);
        free(script);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_client_builds_against_the_installed_library_as_c_and_cxx),
        SCRATCH_TEST(clients_run_on_the_shared_library_and_on_the_archive),
        SCRATCH_TEST(destdir_stages_the_files_and_uninstall_removes_them),
        SCRATCH_TEST(the_build_names_a_libcyaml_that_is_too_old),
        SCRATCH_TEST(the_man_page_names_every_command_and_option),
        SCRATCH_TEST(completion_offers_what_the_program_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
