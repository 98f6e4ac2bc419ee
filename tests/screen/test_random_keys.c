/* Seeded keys, mouse events and resizes. The screen must keep drawing, end cleanly, and save runs
 * that replay. ROUNDS and SEED in the environment give a longer or a different test. */
#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/random.h"
#include "support/command.h"
#include "support/process.h"
#include "support/pty.h"
#include "support/scratch.h"

enum { USUAL_ROUNDS = 25, MOST_KEYS = 8 };

#define CLEAR_SCREEN "\033[2J"
#define ESCAPE "\033"

/* As an xterm sends them. None quits, and none can name a file outside the folder. */
static const char *const keys[] = {
    " ",
    "n",
    "n",
    "n",
    "\r",
    "\r",
    "p",
    "h",
    "o",
    "1",
    "2",
    "3",
    "9",
    "+",
    "+",
    "-",
    "d",
    "\t",
    ".",
    "\t.\t.",
    "s",
    "l",
    "r",
    "v",
    "t",
    "x",
    "w",
    "w\ry",
    "?",
    "y",
    "\u00e9",
    "\xff",
    "\x7f",
    "\x15",
    ESCAPE,
    ESCAPE,
    ESCAPE,
    "\033OA",
    "\033OB",
    "\033OB",
    "\033OC",
    "\033OC",
    "\033OD",
    "\033OD",
    "\033OH",
    "\033OF",
    "\033[Z",
    "\033[5~",
    "\033[6~",
    "z",
    "z",
    "c",
    "c\033OB\r",
    "]",
    "\033[6~",
    "[",
    "g",
    "g\r",
    "i",
    "i.",
    "e",
    "4",
    "5",
    "\033OP",
    "l\033OF\r",
    "l\033OA\r",
    "\033\033l/\t",
};

struct monkey {
    struct pty pty;
    struct winsize size;
    uint64_t seed, draws;
};

static uint64_t setting(const char *name, uint64_t usual)
{
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : usual;
}

static unsigned short draw(struct monkey *monkey, size_t below)
{
    return (unsigned short)(random_draw(monkey->seed, DRAW_TEST, monkey->draws++) % below);
}

static void type(const struct monkey *monkey, const char *text)
{
    for (; *text; text++)
        pty_press(monkey->pty, *text);
}

/* A new size clears the screen, which shows that the program is still drawing. */
static void resize(struct monkey *monkey, unsigned short columns, unsigned short rows)
{
    const bool same = columns == monkey->size.ws_col && rows == monkey->size.ws_row;
    monkey->size = (struct winsize){ .ws_col = (unsigned short)(columns + same), .ws_row = rows };
    REQUIRE(ioctl(monkey->pty.master, TIOCSWINSZ, &monkey->size) == 0);
    pty_await(monkey->pty, CLEAR_SCREEN);
}

/* A press or release of any button, or a turn of the wheel, as an xterm reports it. The left button
 * stays in the left half of `width`, since whatever quits is in the right. */
static void use_mouse(struct monkey *monkey, unsigned width)
{
    static const int buttons[] = { 0, 0, 0, 0, 1, 2, 3, 16, 35, 64, 64, 65, 65, 66 };
    const int button = buttons[draw(monkey, ARRAY_LEN(buttons))];
    const int column = 1 + draw(monkey, button % 4 || button >= 64 ? width + 2 : 1 + width * 2 / 5);
    const int row = 1 + draw(monkey, monkey->size.ws_row + 2U);
    char *report =
        test_format(ESCAPE "[<%d;%d;%d%c", button, column, row, draw(monkey, 4) ? 'M' : 'm');
    REQUIRE(write(monkey->pty.master, report, strlen(report)) > 0);
    free(report);
}

static void play_round(struct monkey *monkey)
{
    const bool small = draw(monkey, 4) == 0;
    const unsigned short columns = small ? 1 + draw(monkey, 80) : 60 + draw(monkey, 110);
    const unsigned short rows = small ? 1 + draw(monkey, 24) : 16 + draw(monkey, 35);
    /* Otherwise most keys would go to some open panel. */
    if (draw(monkey, 2))
        type(monkey, ESCAPE);
    for (int left = 1 + draw(monkey, MOST_KEYS); left; left--) {
        type(monkey, keys[draw(monkey, ARRAY_LEN(keys))]);
        /* The program may see the new size before it reads these. */
        for (int events = draw(monkey, 3); events; events--)
            use_mouse(monkey, columns < monkey->size.ws_col ? columns : monkey->size.ws_col);
    }
    resize(monkey, columns, rows);
}

/* The limit is for a lesson that never ends. */
static bool replays(const char *path, const char *solution)
{
    const struct outcome outcome =
        RUN("run", path, "--quiet", "--limit", "2000", solution ? "--strategy" : NULL, solution);
    const bool replayed = outcome.status != STATUS_USAGE;
    outcome_free(outcome);
    return replayed;
}

/* The keys may have gone on to an exercise. */
static bool replays_with_an_exercise(const char *path)
{
    glob_t files;
    REQUIRE(glob("assets/exercises/*.c", 0, NULL, &files) == 0);
    bool replayed = false;
    for (size_t i = 0; !replayed && i < files.gl_pathc; i++)
        replayed = replays(path, files.gl_pathv[i]);
    globfree(&files);
    return replayed;
}

static void assert_saved_runs_replay(const char *folder, const char *solution)
{
    char *pattern = test_format("%s/*", folder);
    glob_t found;
    REQUIRE(glob(pattern, 0, NULL, &found) == 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i], *name = file_base_name(path);
        if (!file_is_regular(path) || strcmp(name, "stderr") == 0)
            continue;
        char *text = scratch_read(folder, name);
        const bool external = strstr(text, "strategy: external") != NULL;
        if (!replays(path, external ? solution : NULL) &&
            !(external && replays_with_an_exercise(path)))
            test_fail("this does not replay:\n%s", text);
        free(text);
    }
    globfree(&found);
    free(pattern);
}

static void torment(const char *folder, uint64_t seed, const char *const *arguments,
                    const char *solution)
{
    const char **command = test_join(LIST("env", "EDITOR=true", process_h2oviz()), arguments, NULL);
    struct monkey monkey = {
        .pty = pty_start(folder, command),
        .size = { .ws_col = 80, .ws_row = 24 },
        .seed = seed + 100 * setting("SEED", 0),
    };
    free(command);
    pty_await(monkey.pty, "quit");
    for (uint64_t round = setting("ROUNDS", USUAL_ROUNDS); round; round--)
        play_round(&monkey);

    type(&monkey, ESCAPE ESCAPE ESCAPE "wlast.yaml\r" ESCAPE "?");
    resize(&monkey, 100, 40);
    type(&monkey, ESCAPE ESCAPE ESCAPE "q");
    pty_await(monkey.pty, "\033[?1049l");
    const int status = process_wait(monkey.pty.program);
    close(monkey.pty.master);
    char *errors = scratch_read(folder, "stderr");
    assert_string_equal(errors, "");
    assert_int_equal(status, STATUS_PASS);
    free(errors);
    assert_saved_runs_replay(folder, solution);
}

static void a_lesson(void **state)
{
    torment(*state, 1, LIST("early-permit"), NULL);
    char *saved = scratch_read(*state, "last.yaml");
    assert_matches(saved, "^arrivals:");
    free(saved);
}

static void a_lesson_with_a_leader_in_ascii(void **state)
{
    torment(*state, 2, LIST("river-crossing", "--ascii", "--speed", "16"), NULL);
}

static void a_stream_of_large_molecules(void **state)
{
    torment(*state, 3,
            LIST("--molecule", "C6H12O6", "--arrivals", "CHHO", "--repeat", "forever", "--shuffle",
                 "--strategy", "monitor", "--spurious", "--speed", "64"),
            NULL);
}

static void free_threads(void **state)
{
    torment(*state, 4, LIST("crowd", "--free", "--speed", "16"), NULL);
}

static void a_users_file(void **state)
{
    char *solution = realpath("tests/solutions/bug_check_then_act.c", NULL);
    REQUIRE(solution);
    torment(*state, 5, LIST("--arrivals", "HHHOOH", "--strategy", solution), solution);
    free(solution);
}

static void a_users_file_as_the_second_strategy(void **state)
{
    char *solution = realpath("tests/solutions/bug_check_then_act.c", NULL);
    REQUIRE(solution);
    torment(*state, 6, LIST("--arrivals", "HHHOOH", "--compare", solution), NULL);
    free(solution);
}

static void questions_over_two_runs(void **state)
{
    torment(*state, 7, LIST("third-hydrogen", "--compare", "monitor", "--speed", "16"), NULL);
}

static void a_challenge(void **state)
{
    torment(*state, 8, LIST("no-reason"), NULL);
}

static void the_picker_of_a_lecturers_folder(void **state)
{
    char *course = file_join(*state, "course");
    struct error error;
    assert_true(file_make_folder(course, ACCESSPERMS, &error));
    scratch_write(course, "1.yaml",
                  "chapter: \u6c34\narrivals: HHO\nnotes:\n"
                  "- {when: start, ask: Who?, choices: [0, 1, 2], answer: choice 1, note: None.}\n"
                  "- {when: before O1, ask: Why?, note: Because.}\n");
    scratch_write(course, "2.yaml", "arivals: HHO\n");
    scratch_write(course, "3.yml", "arrivals: HHHO\nstrategy: no-gates\ngoal: composition\n");
    torment(*state, 9, LIST("course"), NULL);
    free(course);
}

static void the_workbench(void **state)
{
    char *lab = file_join(*state, "lab");
    outcome_free(RUN("exercises", lab));
    torment(*state, 10, LIST("lab/01-gates.c"), NULL);
    free(lab);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_lesson),
        SCRATCH_TEST(a_lesson_with_a_leader_in_ascii),
        SCRATCH_TEST(a_stream_of_large_molecules),
        SCRATCH_TEST(free_threads),
        SCRATCH_TEST(a_users_file),
        SCRATCH_TEST(a_users_file_as_the_second_strategy),
        SCRATCH_TEST(questions_over_two_runs),
        SCRATCH_TEST(a_challenge),
        SCRATCH_TEST(the_picker_of_a_lecturers_folder),
        SCRATCH_TEST(the_workbench),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
