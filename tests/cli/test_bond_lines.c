/* The line at which a whole program's atoms bond: which is guessed, and what counts as one bond. */
#include <stdlib.h>

#include "support/command.h"
#include "support/scratch.h"

#define GLOBALS "sem_t h, o; pthread_barrier_t trio; pthread_t t; int seen;\n"
#define ENTER "    sem_wait(door); pthread_barrier_wait(&trio);\n"
#define LEAVE "    sem_post(door);\n"
#define MAIN(start)                                                                                \
    "int main(void) { sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, "     \
    "3);\n"                                                                                        \
    "for (int i = 0; i < 6; i++) pthread_create(&t, 0, " start ", i % 3 ? &h : &o);\n"             \
    "pthread_exit(0); }\n"
/* `body` starts on line 3. */
#define SHARED(body) GLOBALS "void *atom(void *door) {\n" body "    return 0; }\n"
#define PROGRAM(body)                                                                              \
    SHARED(body)                                                                                   \
    "void *hydrogen(void *p) { return atom(p); }\n"                                                \
    "void *oxygen(void *p) { return atom(p); }\n" MAIN("i % 3 ? hydrogen : oxygen")

struct row {
    const char *source, *option;
    enum status status;
    const char *says;
};

static void check(const char *folder, const struct row *rows, size_t count)
{
    for (const struct row *row = rows; row < rows + count; row++) {
        scratch_write(folder, "mine.c", row->source);
        assert_outcome(command_run((struct command){
                           .arguments = LIST("verify", "mine.c", "--molecules=2", row->option),
                           .folder = folder }),
                       row->status, row->says);
    }
}

static void a_farewell_is_not_guessed(void **state)
{
    static const struct row rows[] = {
        { PROGRAM(ENTER "puts(\"bonding\");\n" LEAVE "puts(\"water was made\");\n"), NULL,
          STATUS_USAGE, "--bond 4\n" },
        { PROGRAM(ENTER "puts(\"H\");\n" LEAVE "puts(\"leaves the molecule\");\n"), NULL,
          STATUS_USAGE, "--bond 4\n" },
        { PROGRAM(ENTER "puts(\"joined\");\n" LEAVE "puts(\"so long\");\n"), NULL, STATUS_USAGE,
          "--bond 4\n" },
        { PROGRAM("puts(\"here\");\n" ENTER LEAVE "puts(\"done\");\n"), NULL, STATUS_USAGE,
          "--bond 4\n" },
        /* A bond that comes too late is the program's own fault. */
        { PROGRAM(ENTER "puts(\"inside\");\n" LEAVE "puts(\"bonding\");\n"), NULL, STATUS_USAGE,
          "--bond 6\n" },
        { PROGRAM(ENTER "puts(\"inside\");\n" LEAVE "puts(\"H\");\n"), NULL, STATUS_USAGE,
          "--bond 6\n" },
    };
    check(*state, rows, ARRAY_LEN(rows));
}

static void output_in_pieces_is_one_bond(void **state)
{
    static const struct row rows[] = {
        { PROGRAM(ENTER "printf(\"H\"); fflush(stdout); printf(\"%d\", seen); puts(\"\");\n" LEAVE),
          "--bond=4", STATUS_PASS, "up to 2 molecules" },
        { PROGRAM(ENTER "printf(\"H\"); printf(\"\\n\");\n" LEAVE), "--bond=printf", STATUS_PASS,
          "up to 2 molecules" },
        { PROGRAM(ENTER LEAVE "printf(\"H\"); puts(\"\");\n"), "--bond=5", STATUS_BROKEN,
          "broken" },
        { PROGRAM(ENTER "printf(\"H\"); sem_post(door); puts(\"\");\n"), "--bond=4",
          STATUS_INCONCLUSIVE, "line 4 prints more than once" },
        { PROGRAM(ENTER "for (int i = 0; i < 2; i++) printf(\"H\");\n" LEAVE), "--bond=4",
          STATUS_INCONCLUSIVE, "bonds twice" },
    };
    check(*state, rows, ARRAY_LEN(rows));
}

/* PROGRAM() is what comes of taking the advice. */
static void one_function_for_both_kinds_is_to_be_wrapped(void **state)
{
    static const char advice[] =
        "Every atom runs atom\\(\\).*have main\\(\\) start those instead\n";
    static const struct row rows[] = {
        { SHARED(ENTER "puts(\"bonding\");\n" LEAVE) MAIN("atom"), NULL, STATUS_USAGE, advice },
        { SHARED(ENTER "puts(\"bonding\");\n" LEAVE) MAIN("atom"), "--hydrogen=atom", STATUS_USAGE,
          advice },
        { "void print_h(void) { puts(\"H\"); } void print_o(void) { puts(\"O\"); }\n" SHARED(
              ENTER "door == &h ? print_h() : print_o();\n" LEAVE) MAIN("atom"),
          NULL, STATUS_USAGE, advice },
    };
    check(*state, rows, ARRAY_LEN(rows));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_farewell_is_not_guessed),
        SCRATCH_TEST(output_in_pieces_is_one_bond),
        SCRATCH_TEST(one_function_for_both_kinds_is_to_be_wrapped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
