/* Whole screens, compared with the text kept in tests/frames/. `make frames` rewrites them. */
#include "support/test.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "model/scenario/lessons.h"
#include "support/frame.h"
#include "support/scratch.h"

#define FOLDER "tests/frames"
#define PAIR(first, second) "tests/release/scenarios/" first ".yaml --compare " second
#define OWN_FILE " --strategy tests/solutions/"

/* Each is kept as NAME.COLUMNSxROWS.txt. Every lesson has a frame too, with no row here. */
// clang-format off
static const struct frame_case selection[] = {
    { "start",            "third-hydrogen",            80, 24, AT_START, NULL, NULL },
    { "start",            "third-hydrogen",           120, 36, AT_START, NULL, NULL },
    { "end",              "leftovers",                 80, 24, AT_END, NULL, NULL },
    { "too-small",        "third-hydrogen",            30,  8, AT_START, NULL, NULL },
    { "small",            "third-hydrogen",            60, 20, AT_TELLING_STEP, NULL, NULL },
    { "large-barrier",    "third-hydrogen",           120, 36, AT_TELLING_STEP, NULL, NULL },
    { "large-barrier",    "third-hydrogen",           160, 48, AT_TELLING_STEP, NULL, NULL },
    { "large-crowd",      "crowd",                    120, 36, AT_TELLING_STEP, NULL, NULL },
    { "large-crowd",      "crowd",                    160, 48, AT_END, NULL, NULL },
    { "large-broken",     "early-permit",             120, 36, AT_TELLING_STEP, NULL, NULL },
    { "large-hung",       "lost-wakeup",              160, 48, AT_TELLING_STEP, NULL, NULL },
    { "large-ethane",     "ethane",                   120, 36, AT_TELLING_STEP, NULL, NULL },
    { "large-river",      "river-crossing",           160, 48, AT_TELLING_STEP, NULL, NULL },

    { "ascii",            "third-hydrogen --ascii",    80, 24, AT_TELLING_STEP, NULL, NULL },
    { "ascii-broken",     "early-permit --ascii",     120, 36, AT_TELLING_STEP, NULL, NULL },
    { "ascii-timeline",   "overlap --ascii",           80, 24, AT_END, "t", NULL },
    { "ascii-help",       "third-hydrogen --ascii",    80, 24, AT_START, "?", NULL },
    { "eight-colours",    "early-permit",              80, 24, AT_TELLING_STEP, NULL, "screen" },
    { "no-colour",        "early-permit",              80, 24, AT_TELLING_STEP, NULL, "vt100" },

    { "keys-playing",     "third-hydrogen",            80, 24, AT_START, "nnnn+ ", NULL },
    { "keys-added",       "sandbox",                   80, 24, AT_START, "hhho", NULL },
    { "keys-rewound",     "two-molecules",             80, 24, AT_END, "p<Left>", NULL },
    { "keys-picked",      "third-hydrogen",            80, 24, AT_START, "nnnnnn<Tab>", NULL },
    { "question",         "third-hydrogen",            80, 24, AT_START, "<PgDn><PgDn><PgDn><PgDn><PgDn><PgDn>", NULL },
    { "question-right",   "third-hydrogen",            80, 24, AT_START, "<PgDn><PgDn><PgDn><PgDn><PgDn><PgDn>1", NULL },
    { "question-wrong",   "third-hydrogen",           120, 36, AT_START, "<PgDn><PgDn><PgDn><PgDn><PgDn><PgDn>2", NULL },
    { "question-compare", "early-permit",              80, 24, AT_START, "<PgDn>", NULL },
    { "keys-shut-down",   "leftovers",                 80, 24, AT_END, "x", NULL },
    { "keys-message",     "third-hydrogen",            80, 24, AT_START, "9", NULL },

    { "enlarged-source",    "--arrivals HHH --strategy no-gates", 80, 24, AT_START, "nnz", NULL },
    { "enlarged-narration", "--arrivals HHH --strategy no-gates", 80, 24, AT_END, "zz", NULL },
    { "enlarged-validator", "--arrivals HHH --strategy no-gates", 80, 24, AT_END, "zzz", NULL },
    { "small",            "--arrivals HHH --strategy no-gates", 40, 10, AT_TELLING_STEP, NULL, NULL },
    { "small",            "--arrivals HHH --strategy no-gates", 72, 17, AT_TELLING_STEP, NULL, NULL },
    { "panel-glossary",   "third-hydrogen",            80, 24, AT_START, "?<Tab>", NULL },

    { "challenge",          "first-move",          80, 24, AT_START, "<Wait>", NULL },
    { "challenge-won",      "first-move",          80, 24, AT_START, "1112233<Wait>", NULL },
    { "challenge-hint",     "four-lines",          80, 24, AT_START, "11122i<Wait>", NULL },
    { "challenge-hint",     "four-lines",         120, 36, AT_START, "11122i<Wait>", NULL },
    { "challenge-hint",     "four-lines --ascii",  50, 14, AT_START, "11122i<Wait>", NULL },
    { "challenge-wakes",    "one-signal",         160, 48, AT_START, "1 2 34 45 5333<Wait>", NULL },
    { "challenge-wakes",    "one-signal",          80, 24, AT_START, "1 2 34 45 5333<Wait>", NULL },
    { "challenge-choice",   "one-signal",          80, 24, AT_START, "1 2 34 45 53333<Wait>", NULL },
    { "challenge-spurious", "no-reason",           80, 24, AT_START, "1 2 34 <Wait>", NULL },
    { "challenge-lost",     "first-move",          80, 24, AT_START, "1123442i<Wait>", NULL },
    { "challenge-over",     "first-move",          80, 24, AT_START, "1 2 34 3 <Wait>", NULL },
    { "challenge-correct",  "--goal composition",  80, 24, AT_START, "11<Wait>", NULL },
    { "challenge-file",     "textbook",            80, 24, AT_START, "1 2 <Wait>", NULL },
    { "challenge-list",     "first-move",          80, 24, AT_START, "112233l", NULL },
    { "panel-goals",        "third-hydrogen",      80, 24, AT_START, "g", NULL },

    { "timeline",         "overlap",                   80, 24, AT_END, "t", NULL },
    { "timeline",         "two-molecules",            120, 36, AT_END, "t", NULL },
    { "timeline",         "starvation",               160, 48, AT_END, "t", NULL },

    { "compare",          PAIR("23-if-not-while", "eager"),      120, 36, AT_TELLING_STEP, NULL, NULL },
    { "compare",          PAIR("20-lost-wakeup", "eager"),       160, 48, AT_END, NULL, NULL },
    { "compare",          PAIR("15-early-permit", "own-permit"),  60, 16, AT_END, NULL, NULL },
    { "compare-source",   PAIR("15-early-permit", "own-permit"),  80, 24, AT_START, "z", NULL },
    { "compare-ascii",    PAIR("20-lost-wakeup", "eager --ascii"), 80, 24, AT_END, NULL, NULL },
    { "compare-file",     PAIR("01-third-hydrogen", "tests/solutions/bug_empty.c"), 80, 24, AT_START, "<PgDn><PgDn><PgDn>", NULL },

    { "panel-compare",    "third-hydrogen",            80, 24, AT_START, "c", NULL },
    { "panel-finished",   "third-hydrogen",            80, 24, AT_END, "l", NULL },
    { "panel-complete",   "third-hydrogen",            80, 24, AT_START, "l/tests/release/scenarios/1<Tab>", NULL },
    { "panel-help",       "third-hydrogen",            80, 24, AT_START, "?", NULL },
    { "panel-help",       "third-hydrogen",           120, 36, AT_START, "?", NULL },
    { "panel-lessons",    "third-hydrogen",            80, 24, AT_START, "l", NULL },
    { "panel-lessons",    "early-permit",             160, 48, AT_START, "l<Down>", NULL },
    { "panel-delays",     "third-hydrogen",            80, 24, AT_TELLING_STEP, "d<Down>", NULL },
    { "panel-strategies", "third-hydrogen",            80, 24, AT_START, "s", NULL },
    { "panel-strategies", "ethane",                   120, 36, AT_START, "s", NULL },
    { "panel-open",       "third-hydrogen",            80, 24, AT_START, "l/", NULL },
    { "panel-open-error", "third-hydrogen",            80, 24, AT_START, "l/crwd<Enter>", NULL },
    { "panel-save",       "third-hydrogen",            80, 24, AT_END, "w", NULL },
    { "verify-searching", "third-hydrogen",            80, 24, AT_START, "v", NULL },
    { "verify-passed",    "baton",                     80, 24, AT_START, "v<Wait>", NULL },
    { "verify-failed",    "barrier-of-two",            80, 24, AT_START, "v<Wait>", NULL },

    { "workbench-failed",  "assets/exercises/01-gates.c",            80, 24, AT_START, NULL, NULL },
    { "workbench-stepped", "assets/exercises/02-more-water.c",      120, 36, AT_TELLING_STEP, NULL, NULL },
    { "workbench-passed",  "tests/solutions/ok_monitor.c",           80, 24, AT_START, NULL, NULL },
    { "workbench-refused", "tests/solutions/refused_fork.c",         80, 24, AT_START, NULL, NULL },
    { "workbench-refused", "tests/solutions/refused_fork.c --ascii", 40, 10, AT_START, NULL, NULL },
    { "panel-exercises",   "assets/exercises/01-gates.c",            80, 24, AT_START, "[", NULL },

    { "design-monitor",   "--arrivals HHHOOHHO --strategy monitor",       160, 48, AT_TELLING_STEP, NULL, NULL },
    { "design-monitor",   "--arrivals HHHOOHHO --strategy eager --ascii",  80, 24, AT_TELLING_STEP, NULL, NULL },
    { "design-turnstile", "--arrivals HHHOOHHO --strategy turnstile",     120, 36, AT_TELLING_STEP, NULL, NULL },
    { "design-turnstile", "--arrivals HHHOOHHO --strategy turnstile",      44, 20, AT_TELLING_STEP, NULL, NULL },
    { "design-cluster",   "--arrivals NHHHH --molecule NH3",               80, 24, AT_END, NULL, NULL },
    { "design-queue",     "--arrivals H --repeat 400",                     80, 24, AT_END, NULL, NULL },
    { "own-file-nodes",  "--arrivals HHH" OWN_FILE "ok_stack_nodes.c",   120, 36, AT_END, NULL, NULL },
    { "own-file-monitor", "--arrivals HHHOOO" OWN_FILE "ok_monitor.c",    80, 24, AT_END, NULL, NULL },
    { "own-file-shared", "--arrivals OO" OWN_FILE "bug_shared_semaphore_lock.c", 80, 24, AT_END, NULL, NULL },
    { "own-file",        "--arrivals HHHO" OWN_FILE "ok_barrier.c",       80, 24, AT_END, NULL, NULL },
    { "own-file-broken", "--arrivals HHOHHO" OWN_FILE "bug_empty.c",     120, 36, AT_TELLING_STEP, NULL, NULL },
};

/* Where AT_TELLING_STEP misses a lesson's point: the Page Downs that reach the note that makes it. */
static const struct { const char *lesson, *keys; } telling_notes[] = {
    { "threads",         "<PgDn><PgDn><PgDn><PgDn><PgDn>" },
    { "the-problem",     "<PgDn><PgDn>" },
    { "one-permit",      "<PgDn><PgDn><PgDn>" },
    { "one-barrier",     "<PgDn><PgDn>" },
    { "two-molecules",   "<PgDn><PgDn>" },
    { "one-lock",        "<PgDn><PgDn><PgDn>" },
    { "condition",       "<PgDn><PgDn>" },
    { "inside-the-lock", "<PgDn>" },
    { "bond-first",      "<PgDn><PgDn>" },
    { "baton",           "<PgDn><PgDn>" },
    { "roller-coaster",  "<PgDn><PgDn>" },
};
// clang-format on

static struct frame_case lesson_case(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(telling_notes); i++)
        if (strcmp(telling_notes[i].lesson, name) == 0)
            return (struct frame_case){ name, name, 80, 24, AT_START, telling_notes[i].keys, NULL };
    return (struct frame_case){ name, name, 80, 24, AT_TELLING_STEP, NULL, NULL };
}

struct stored_frame {
    struct frame_case wanted;
    struct lesson lesson;
    char file[128];
};

struct stored_frames {
    struct stored_frame *items;
    size_t count;
};

static struct stored_frames list_frames(void)
{
    struct stored_frames all = { .count = ARRAY_LEN(selection) + lesson_count() };
    all.items = memory_new(all.count, sizeof *all.items);
    for (size_t i = 0; i < all.count; i++) {
        struct stored_frame *frame = &all.items[i];
        const bool is_lesson = i >= ARRAY_LEN(selection);
        if (is_lesson) {
            frame->lesson = lesson_at(i - ARRAY_LEN(selection));
            frame->wanted = lesson_case(frame->lesson.name);
        } else {
            frame->wanted = selection[i];
        }
        snprintf(frame->file, sizeof frame->file, "%s%s.%dx%d.txt", is_lesson ? "lesson-" : "",
                 frame->wanted.name, frame->wanted.columns, frame->wanted.rows);
    }
    return all;
}

static void print_differences(const char *stored, const char *drawn)
{
    for (int line = 1; *stored || *drawn; line++) {
        const size_t old = strcspn(stored, "\n"), new = strcspn(drawn, "\n");
        if (old != new || memcmp(stored, drawn, old) != 0)
            fprintf(stderr, "line %d\n- %.*s\n+ %.*s\n", line, (int)old, stored, (int)new, drawn);
        stored += old + (stored[old] != '\0');
        drawn += new + (drawn[new] != '\0');
    }
}

static void is_drawn_as_stored(void **state)
{
    const struct stored_frame *frame = *state;
#ifdef __SANITIZE_THREAD__
    /* Under ThreadSanitizer a passing search reaches its time limit before its bound. */
    if (strstr(frame->file, "-passed"))
        skip();
#endif
    char *path = test_format(FOLDER "/%s", frame->file);
    const bool exists = access(path, F_OK) == 0;
    free(path);
    if (!exists)
        test_fail(FOLDER "/%s is missing; `make frames` writes it", frame->file);
    char *drawn = frame_render(&frame->wanted), *stored = scratch_read(FOLDER, frame->file);
    const bool same = strcmp(stored, drawn) == 0;
    print_differences(stored, drawn);
    free(stored);
    free(drawn);
    if (!same)
        test_fail(FOLDER "/%s differs; if that is meant, run `make frames`", frame->file);
}

static void rewrite(void **state)
{
    const struct stored_frame *frame = *state;
    char *drawn = frame_render(&frame->wanted);
    scratch_write(FOLDER, frame->file, drawn);
    free(drawn);
}

static void every_file_has_one_case(void **state)
{
    const struct stored_frames *all = *state;
    glob_t files;
    assert_int_equal(glob(FOLDER "/*", 0, NULL, &files), 0);
    bool sound = true;
    for (size_t i = 0; i < files.gl_pathc; i++) {
        int cases = 0;
        for (size_t j = 0; j < all->count; j++)
            cases += strcmp(files.gl_pathv[i] + strlen(FOLDER "/"), all->items[j].file) == 0;
        if (cases != 1)
            fprintf(stderr, "%s has %d cases, not one\n", files.gl_pathv[i], cases);
        sound &= cases == 1;
    }
    globfree(&files);
    assert_true(sound);
}

int main(int argc, char **argv)
{
    const bool rewriting = argc == 2 && strcmp(argv[1], "--rewrite") == 0;
    struct stored_frames all = list_frames();
    struct CMUnitTest *tests = memory_new(all.count + 1, sizeof *tests);
    for (size_t i = 0; i < all.count; i++)
        tests[i] = (struct CMUnitTest){ .name = all.items[i].file,
                                        .test_func = rewriting ? rewrite : is_drawn_as_stored,
                                        .initial_state = &all.items[i] };
    tests[all.count] = (struct CMUnitTest)cmocka_unit_test_prestate(every_file_has_one_case, &all);
    const int failed = _cmocka_run_group_tests("frames", tests, all.count + 1, NULL, NULL);
    free(tests);
    free(all.items);
    return failed != 0;
}
