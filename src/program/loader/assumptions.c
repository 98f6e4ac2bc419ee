/* A search chooses its own arrivals and its own timing. A whole program may rely on those that its
 * main() gives, and then a hang is not its fault. These are guesses from the text, so they only
 * ever turn a failure into an inconclusive result. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "program/loader/mangling.h"
#include "program/loader/source.h"
#include "program/loader/whole_program.h"

enum { WORD_SIZE = 48 };

#define WORD_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

static bool is_main(const struct assembly *at)
{
    return strcmp(at->function, "main") == 0;
}

static bool starts_atom(const struct solution *solution, const struct assembly *at)
{
    const char *hydrogen = shape_function(&solution->shape, SHAPE_HYDROGEN);
    return whole_program_mentions_atom(solution, at) ||
           (assembly_calls(at, "pthread_create thrd_create") &&
            whole_program_has_in_data(solution, hydrogen));
}

static void excuse_hang(struct solution *solution, int line, const char *reason, bool by_number)
{
    struct doubt *doubt = &solution->doubts[RULE_PROGRESS];
    doubt->by_number = by_number && (doubt->by_number || !*doubt->reason);
    if (*doubt->reason)
        return;
    solution_doubt(solution, RULE_PROGRESS, line, reason);
    doubt->excuses = true;
}

/* A line that uses the word in a thread, or to size a primitive; else 0. */
static int line_using(const struct solution *solution, const char *word)
{
    char pattern[2 * WORD_SIZE];
    snprintf(pattern, sizeof pattern, "^[^\"]*\\b%s\\b", word);
    int tried = 0;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (!at.line || at.line == tried || !image_symbol(&solution->image, at.function) ||
            (is_main(&at) && !assembly_calls(&at, "sem_init pthread_barrier_init")))
            continue;
        tried = at.line;
        if (source_line_matching(source_line(solution->text, at.line).text, pattern))
            return at.line;
    }
    return 0;
}

/* The words after the "<" of the nearest loop above. Small numbers are the molecule's own. */
static void check_bound(struct solution *solution, int first, int line)
{
    for (; line >= first; line--) {
        const struct source_line header = source_line(solution->text, line);
        if (!source_line_matching(header.text, "\\b(for|while) *\\(.*<"))
            continue;
        for (const char *at = strchr(header.text, '<'); *at && *at != ';' && *at != '{';) {
            const size_t length = strspn(at, WORD_CHARACTERS);
            char word[WORD_SIZE], reason[sizeof solution->doubts->reason];
            snprintf(word, sizeof word, "%.*s", (int)length, at);
            at += length ? length : 1;
            const int use = length && !text_has_word("0 1 2 3", word, strlen(word))
                                ? line_using(solution, word)
                                : 0;
            snprintf(reason, sizeof reason,
                     "%s is also how many atoms main() starts, so the hang that was found may come "
                     "only with other numbers",
                     word);
            if (use)
                excuse_hang(solution, use, reason, true);
        }
        return;
    }
}

/* `parts` has spaces between them. */
static bool has_part(const char *name, const char *parts)
{
    for (size_t length; (length = strcspn(parts, " ")); parts += length + (parts[length] == ' '))
        if (memmem(name, strlen(name), parts, length))
            return true;
    return false;
}

/* What main() does between its first start and its first join, with what it calls. */
struct coordination {
    bool started, joined;
    int waits; /* a line, or 0 */
    bool wakes;
};

static void find_coordination(const struct solution *solution, const char *function, int depth,
                              struct coordination *found)
{
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (strcmp(at.function, function) != 0 || found->joined)
            continue;
        const struct variable_name callee = mangling_readable(assembly_callee(&at).name);
        const bool own = whole_program_calls_own(solution, &at);
        if (own && depth < DEEPEST_CALL)
            find_coordination(solution, assembly_callee(&at).name, depth + 1, found);
        found->started |= starts_atom(solution, &at);
        if (!found->started || !*callee.text || own)
            continue;
        found->joined |= has_part(callee.text, "_join ::join");
        found->wakes |=
            has_part(callee.text, "barrier_wait arrive sem_post _signal _broadcast notify "
                                  "::release count_down store exchange");
        if (!found->waits && has_part(callee.text, "wait ::acquire getc fgets scanf load yield"))
            found->waits = at.line;
    }
}

/* Where main() waits it is stopped, so it never wakes the atoms that count on it. */
static void check_coordination(struct solution *solution)
{
    struct coordination found = { 0 };
    find_coordination(solution, "main", 0, &found);
    if (found.waits && found.wakes)
        excuse_hang(solution, found.waits,
                    "main() waits here and also wakes others. It is run only until it waits, which "
                    "may be why a hang was found",
                    false);
}

static void check_number_and_time(struct solution *solution)
{
    enum { STARTING, STARTED, SLEPT, JOINED } stage = STARTING;
    int first = 0, stop = 0;
    for (struct assembly at = assembly_start(&solution->compiled); assembly_next(&at);) {
        if (!is_main(&at))
            continue;
        first = first ? first : at.line;
        if (starts_atom(solution, &at)) {
            check_bound(solution, first, at.line);
            stage = STARTED;
            stop = 0;
        } else if (assembly_calls(&at, "pthread_join thrd_join")) {
            stage = JOINED;
        } else if (stage == STARTED &&
                   assembly_calls(&at, "sleep usleep nanosleep thrd_sleep sched_yield sem_wait "
                                       "getchar getc fgets scanf __isoc99_scanf __isoc23_scanf")) {
            stage = SLEPT;
        } else if (stage == SLEPT && !stop &&
                   (assembly_calls(&at, "sem_post") ||
                    (source_line_matching(source_line(solution->text, at.line).text,
                                          "= *(0|1|true|false) *;|atomic_store") &&
                     source_line_matching(assembly_callee(&at).name, "^__tsan_(write|atomic)") &&
                     !source_line_matching(source_line(solution->text, at.line).text,
                                           "\\bfor\\b")))) {
            stop = at.line;
        }
    }
    if (stop && solution->runs_main)
        excuse_hang(solution, stop,
                    "main() waits or sleeps and then sets a flag or posts. A search keeps no time, "
                    "which may be why a hang was found",
                    false);
}

void whole_program_find_assumptions(struct solution *solution)
{
    if (solution->runs_main)
        check_coordination(solution);
    if (solution->runs_main || solution->bonds.count)
        check_number_and_time(solution);
}
