#include "cli/report/loops.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_KEPT = 8, FEWEST_FOLDED = 6, NAMES_SHOWN = 4 };

/* Steps, no two of which are the same thread's same call. */
struct calls {
    struct told_step *items;
    size_t count, capacity;
};

/* False if it was there already. */
static bool add_call(struct calls *calls, const struct told_step *step)
{
    for (size_t i = calls->count; i-- > 0;)
        if (actor_same(calls->items[i].thread, step->thread) && calls->items[i].op == step->op &&
            calls->items[i].line == step->line)
            return false;
    calls->items = memory_reserve(calls->items, &calls->capacity, calls->count + 1, sizeof *step);
    calls->items[calls->count++] = *step;
    return true;
}

/* A read may be told for the first time late in a loop, since most reads are left out. */
static bool repeats(struct calls *seen, const struct told_step *step)
{
    return step->thread.number && (!step->first || step->op == OP_READ || !add_call(seen, step));
}

/* How many steps at the start of a stretch to fold. None, unless it goes round at least twice. */
static size_t foldable(const struct told_step *steps, size_t count)
{
    struct calls calls = { 0 };
    for (size_t i = 0; i < count; i++)
        add_call(&calls, &steps[i]);
    free(calls.items);
    const size_t kept = calls.count < MOST_KEPT ? calls.count : MOST_KEPT;
    size_t folded = count >= 2 * calls.count ? count - kept : 0;
    while (folded && !steps[folded].first)
        folded--;
    return folded >= FEWEST_FOLDED ? folded : 0;
}

static char *summary(const struct told_step *steps, size_t count, const struct molecule *molecule)
{
    struct calls threads = { 0 };
    int lowest = 0, highest = 0;
    for (size_t i = 0; i < count; i++) {
        const int line = steps[i].line;
        add_call(&threads, &(struct told_step){ .thread = steps[i].thread });
        lowest = line && (!lowest || line < lowest) ? line : lowest;
        highest = line > highest ? line : highest;
    }
    char text[256] = "...";
    for (size_t i = 0; i < threads.count && i < NAMES_SHOWN; i++)
        text_append(text, sizeof text, "%s %s", i ? "," : "",
                    actor_name(molecule, threads.items[i].thread).text);
    if (threads.count > NAMES_SHOWN)
        text_append(text, sizeof text, " and %zu more", threads.count - NAMES_SHOWN);
    text_append(text, sizeof text, " keep%s looping", threads.count == 1 ? "s" : "");
    if (lowest < highest)
        text_append(text, sizeof text, " in lines %d to %d", lowest, highest);
    else if (lowest)
        text_append(text, sizeof text, " at line %d", lowest);
    text_append(text, sizeof text, " (steps %" PRIu64 " to %" PRIu64 ") ...", steps[0].step,
                steps[count - 1].step);
    free(threads.items);
    return memory_string(text);
}

void loops_fold(struct story *story, const struct molecule *molecule)
{
    struct told_step *steps = story->steps;
    struct calls seen = { 0 };
    size_t kept = 0;
    for (size_t start = 0, end; start < story->count; start = end + 1) {
        end = start;
        while (end < story->count && repeats(&seen, &steps[end]))
            end++;
        /* A step is folded whole or not at all. */
        while (start < end && !steps[start].first)
            steps[kept++] = steps[start++];
        const size_t folded = foldable(steps + start, end - start);
        if (folded) {
            char *sentence = summary(steps + start, folded, molecule);
            for (size_t i = start; i < start + folded; i++)
                free(steps[i].sentence);
            steps[kept++] = (struct told_step){ steps[start].step, sentence, .thread = NOBODY };
        }
        for (size_t i = start + folded; i <= end && i < story->count; i++)
            steps[kept++] = steps[i];
    }
    story->count = kept;
    free(seen.items);
}
