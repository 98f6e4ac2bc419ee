#include "support/mutant.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "base/table.h"
#include "base/text.h"
#include "support/scratch.h"
#include "support/test.h"

enum { MOST_LINES = 400, MOST_CHANGES = 3, FARTHEST_MOVE = 3, ATTEMPTS = 1000 };

static const char *const replacements[][2] = {
    { "while (", "if (" },
    { "if (", "while (" },
    { "_broadcast(", "_signal(" },
    { "_signal(", "_broadcast(" },
    { "sem_wait(", "sem_trywait(" },
    { "sem_wait(", "sem_post(" },
    { "sem_post(", "sem_wait(" },
    { "sem_post(", "SET_ANEW(" },
    { "mutex_lock(", "mutex_trylock(" },
    { "pthread_cond_wait(", "POLL(" },
    { "releaseHydrogen(", "releaseOxygen(" },
    { "releaseOxygen(", "releaseHydrogen(" },
    { "==", "!=" },
    { "==", ">=" },
    { "!=", "==" },
    { " < ", " <= " },
    { " >= ", " > " },
    { "&&", "||" },
    { "||", "&&" },
    { "++", "--" },
    { " 0", " 1" },
    { " 1", " 0" },
    { " 1", " 2" },
    { " 2", " 1" },
    { " 2", " 3" },
    { " 3", " 2" },
};

static const char prologue[] =
    "#define SET_ANEW(semaphore) sem_init(semaphore, 0, 1)\n"
    "#define POLL(condition, mutex) (pthread_mutex_unlock(mutex), pthread_mutex_lock(mutex))\n"
    "#line 1\n";

struct draft {
    char *lines[MOST_LINES];
    size_t count;
    uint64_t seed, draws;
    struct mutant mutant;
};

static size_t draw(struct draft *draft, size_t below)
{
    return random_draw(draft->seed, DRAW_TEST, draft->draws++) % below;
}

/* An indented line that is a whole call or assignment. A declaration has no such mark first. */
static bool is_statement(const char *line)
{
    const char *start = line + strspn(line, " ");
    const char *after_word = start + strcspn(start, " ([-.+");
    return start > line && *start && line[strlen(line) - 1] == ';' &&
           (*after_word != ' ' || strchr("=+-", after_word[1]));
}

static void rewrite(struct draft *draft, size_t at, char *line)
{
    free(draft->lines[at]);
    draft->lines[at] = line;
}

#define NOTE(draft, ...)                                                                           \
    text_append((draft)->mutant.changes, sizeof(draft)->mutant.changes, __VA_ARGS__)

static bool replace_words(struct draft *draft, size_t at)
{
    const char *const *pair = replacements[draw(draft, ARRAY_LEN(replacements))];
    const char *line = draft->lines[at], *found = strstr(line, pair[0]);
    if (!found || !text_starts_with(line, "  "))
        return false;
    rewrite(draft, at,
            test_format("%.*s%s%s", (int)(found - line), line, pair[1], found + strlen(pair[0])));
    NOTE(draft, "line %zu: \"%s\" to \"%s\"; ", at + 1, pair[0], pair[1]);
    return true;
}

static bool move_statement(struct draft *draft, size_t at)
{
    const size_t to = at + draw(draft, 2 * FARTHEST_MOVE + 1) - FARTHEST_MOVE;
    if (!is_statement(draft->lines[at]) || to >= draft->count || !is_statement(draft->lines[to]))
        return false;
    const bool dropped = to == at && draw(draft, 3) > 0, doubled = to == at && !dropped;
    const char *statement = draft->lines[at], *target = draft->lines[to];
    rewrite(draft, to,
            to < at ? test_format("{%s%s }", statement, target)
                    : test_format("{%s%s }", target, statement));
    if (!doubled)
        rewrite(draft, at, test_format("{}"));
    if (to == at)
        NOTE(draft, "line %zu %s; ", at + 1, dropped ? "dropped" : "doubled");
    else
        NOTE(draft, "line %zu moved past %zu; ", at + 1, to + 1);
    return true;
}

static struct mutant mutate(const char *path, uint64_t round)
{
    struct draft draft = { .seed = round, .mutant.original = path };
    for (const char *at = path; *at; at++)
        draft.seed = random_draw(draft.seed, DRAW_TEST, (uint8_t)*at);
    char *text = scratch_read(".", path), *rest = text;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        assert_true(draft.count < MOST_LINES);
        draft.lines[draft.count++] = memory_string(line);
    }
    free(text);
    if (draft.count == 0)
        test_fail("%s is empty", path);

    for (size_t left = 1 + draw(&draft, MOST_CHANGES); left > 0; left--) {
        bool (*const change)(struct draft *, size_t) =
            draw(&draft, 2) ? replace_words : move_statement;
        for (int tried = 0; tried < ATTEMPTS && !change(&draft, draw(&draft, draft.count));)
            tried++;
    }
    size_t size;
    FILE *out = text_stream(&draft.mutant.source, &size);
    fputs(prologue, out);
    for (size_t i = 0; i < draft.count; i++) {
        fprintf(out, "%s\n", draft.lines[i]);
        free(draft.lines[i]);
    }
    fclose(out);
    return draft.mutant;
}

void mutants_visit(size_t count, void (*visit)(void *context, const struct mutant *mutant),
                   void *context)
{
    glob_t samples;
    struct table seen = { 0 };
    REQUIRE(glob("tests/solutions/{ok,warn,bug}_*.c", GLOB_BRACE, NULL, &samples) == 0);
    for (size_t i = 0; count > 0; i++) {
        const struct mutant mutant =
            mutate(samples.gl_pathv[i % samples.gl_pathc], i / samples.gl_pathc);
        const size_t known = seen.count;
        if (table_number(&seen, key_of(mutant.source, strlen(mutant.source))) == known) {
            visit(context, &mutant);
            count--;
        }
        free(mutant.source);
    }
    table_clear(&seen);
    globfree(&samples);
}
