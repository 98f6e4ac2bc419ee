#include "program/loader/bond_guess.h"

#include <string.h>

#include "base/text.h"
#include "program/loader/source.h"
#include "program/loader/words.h"

#define FAREWELL_WORDS "done|finish|leav|left|exit|bye|depart|terminat"

/* With `by_each`, a function that only the atom that completes a molecule calls is passed over. */
static struct bond_guess guess_functions(const struct call_graph *graph, bool by_each)
{
    struct bond_guess guess = { 0 };
    for (const struct function *at = graph->functions; at < graph->functions + graph->count; at++)
        if (at->reached_by && !(at->reached_by & guess.reached_by) && !at->address_taken &&
            !at->synchronizes && (at->by_each || !by_each) &&
            words_may_name_bond(at->symbol.name)) {
            text_append(guess.places, sizeof guess.places, "%s%s", *guess.places ? "," : "",
                        at->symbol.name);
            guess.reached_by |= at->reached_by;
            guess.by_each |= at->by_each;
        }
    return guess;
}

/* How many words of the first line are in the second. */
static int likeness(const char *text, int first, int second)
{
    const struct source_line words = source_line(text, first), other = source_line(text, second);
    int count = 0;
    for (const char *at = words.text; *(at += strspn(at, " \t"));) {
        const size_t length = strcspn(at, " \t");
        count += text_has_word(other.text, at, length);
        at += length;
    }
    return count;
}

/* The line without the statements that follow its last string. */
static struct source_line up_to_print(const char *text, int number)
{
    struct source_line line = source_line(text, number);
    const char *quote = strrchr(line.text, '"');
    char *end = quote ? strchr(quote, ';') : NULL;
    if (end)
        *end = '\0';
    return line;
}

enum candidates { LINES_WORDED, LINES_PRINTING, LINES_AT_BARRIERS };

static bool is_candidate(struct call_graph *graph, const struct function *caller,
                         const struct assembly *at, enum candidates which)
{
    if (which == LINES_AT_BARRIERS)
        return assembly_calls(at, "pthread_barrier_wait");
    const struct function *callee = call_graph_find(graph, assembly_callee(at).name);
    if (caller->logs || !(assembly_prints(at) || (callee && callee->logs)))
        return false;
    return which == LINES_PRINTING ||
           (words_speak_of_bonds(up_to_print(graph->solution->text, at->line).text) &&
            (at->line > caller->first_wait ||
             words_complete_molecule(graph->solution->text, at->line)));
}

/* How well a print's place suits a bond, from worst to best. */
enum place { PLACE_FAREWELL, PLACE_ARRIVAL, PLACE_LATE, PLACE_HELD };

/* A line after the thread's last post may be a misplaced bond, which must not be hidden. So it
 * yields only to one that can be the bond, unless it says that the thread is leaving. */
static enum place place_of(const char *text, const struct function *caller, int line)
{
    const struct source_line words = source_line(text, line);
    const bool is_late =
        caller->last_call && line > caller->last_call && (caller->is_atom || !caller->ends_waiting);
    if (is_late && words_say(words.text, FAREWELL_WORDS))
        return PLACE_FAREWELL;
    if (is_late)
        return source_line_matching(words.text, "[\"'][HO](\\\\n| )?[\"']") ? PLACE_HELD
                                                                            : PLACE_LATE;
    return line < caller->first_wait || words_say(words.text, "wait|ready|arriv|start")
               ? PLACE_ARRIVAL
               : PLACE_HELD;
}

/* For each kind of thread, the last such line of those in the best place; but for oxygen, the one
 * most like hydrogen's. */
static struct bond_guess guess_lines(struct call_graph *graph, enum candidates which)
{
    const char *text = graph->solution->text;
    struct bond_guess guess = { 0 };
    int *lines = guess.lines;
    enum place best[ROLES + 1] = { PLACE_ARRIVAL, PLACE_ARRIVAL, PLACE_ARRIVAL };
    for (int by = 0; by <= ROLES; by++)
        for (struct assembly at = assembly_start(&graph->solution->compiled); assembly_next(&at);) {
            const struct function *caller = call_graph_find(graph, at.function);
            if (!caller || !at.line || !(caller->reached_by >> by & 1) ||
                !is_candidate(graph, caller, &at, which))
                continue;
            const enum place place =
                which == LINES_AT_BARRIERS ? PLACE_HELD : place_of(text, caller, at.line);
            if (place < best[by])
                continue;
            guess.reached_by |= 1U << by;
            if (place > best[by] || by != OXYGEN || !lines[HYDROGEN] || !lines[by] ||
                likeness(text, lines[HYDROGEN], at.line) >=
                    likeness(text, lines[HYDROGEN], lines[by]))
                lines[by] = at.line;
            best[by] = place;
        }
    for (int by = 0; by <= ROLES; by++)
        if (lines[by] && (by == 0 || lines[by] != lines[by - 1]) && (by < ROLES || !*guess.places))
            text_append(guess.places, sizeof guess.places, "%s%d", *guess.places ? "," : "",
                        lines[by]);
    for (int role = 0; role < ROLES; role++)
        guess.by_each |= !words_complete_molecule(text, lines[role]);
    guess.only_announces = best[HYDROGEN] == PLACE_ARRIVAL && best[OXYGEN] == PLACE_ARRIVAL;
    return guess;
}

bool bond_guess_is_for_each(const struct bond_guess *guess)
{
    return (guess->reached_by & BY_BOTH) == BY_BOTH && guess->by_each;
}

/* A line that gives the number of its molecule, after the barrier, only reports a bond: it may be
 * printed out of turn. */
struct bond_guess bond_guess_of(struct call_graph *graph)
{
    struct bond_guess guess = guess_functions(graph, true);
    if (!bond_guess_is_for_each(&guess))
        guess = guess_functions(graph, false);
    if (*guess.places)
        return guess;
    const struct bond_guess barriers = guess_lines(graph, LINES_AT_BARRIERS);
    guess = guess_lines(graph, LINES_WORDED);
    const int line = guess.lines[HYDROGEN];
    const bool reports =
        line > barriers.lines[HYDROGEN] &&
        words_say(source_line(graph->solution->text, line).text, MOLECULE "[ae] *#?%");
    if (*guess.places)
        return reports && bond_guess_is_for_each(&barriers) ? barriers : guess;
    guess = guess_lines(graph, LINES_PRINTING);
    return guess.only_announces && bond_guess_is_for_each(&barriers) ? barriers : guess;
}
