#include "model/scenario/moment.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/names.h"
#include "base/number.h"
#include "model/scenario/values.h"

#define START_WORD "start"
#define BEFORE_WORD "before"

/* The names that may end a moment: the events, the calls, and last START_WORD. */
enum { FIRST_CALL = EVENT_REST + 1, START = FIRST_CALL + OP_COUNT - 1 };

static bool parse_name(const char *word, struct note_moment *moment, struct error *error)
{
    const char *names[START + 2] = { [START] = START_WORD };
    for (int i = 0; i < START; i++)
        names[i] = i < FIRST_CALL ? event_names[i] : op_names[i - FIRST_CALL + 1];
    const int index = names_index(names, word);
    if (index < 0) {
        if (value_is(word, "end") && !moment->atom.number)
            return error_set(error, "unknown event \"%s\"; write \"rest\" for the end of the run",
                             word);
        const char *nearest = names_nearest(names, word);
        if (nearest)
            return error_set(error, "unknown event \"%.40s\"; did you mean \"%s\"?", word, nearest);
        return error_set(error,
                         "unknown event \"%.40s\"; expected one such as arrive, wait, wake or "
                         "bond-begin, or a call such as sem-post",
                         word);
    }
    if (moment->atom.number && (index == EVENT_REST || index == START))
        return error_set(error, "the whole run %s, not one atom; write \"%s\" alone",
                         index == START ? "starts" : "comes to rest", names[index]);
    if (index < FIRST_CALL) {
        moment->kind = MOMENT_EVENT;
        moment->event = (enum event_kind)index;
    } else if (index < START) {
        moment->kind = MOMENT_CALL;
        moment->op = (enum op)(index - FIRST_CALL + 1);
    }
    return true;
}

static bool parse_before(struct word_iterator *words, const struct molecule *molecule,
                         struct note_moment *moment, struct error *error)
{
    moment->kind = MOMENT_BEFORE;
    const bool one_name = word_iterator_next(words) && !words->text[words->end] &&
                          isalpha((unsigned char)*words->word) &&
                          strpbrk(words->word, "0123456789");
    if (one_name && !actor_parse(&moment->atom, molecule, words->word, error))
        return false;
    return (one_name && moment->atom.element != NO_ELEMENT) ||
           error_set(error, "\"before\" takes an atom that is to arrive, as in \"before %s1\"",
                     molecule->symbol[0]);
}

bool moment_parse(const char *text, const struct molecule *molecule, struct note_moment *moment,
                  struct error *error)
{
    *moment = (struct note_moment){ .kind = MOMENT_STEP };
    if (isdigit((unsigned char)*text))
        return number_parse(text, 1, INT64_MAX, &moment->step, error);

    struct word_iterator words = { .text = text };
    bool more = word_iterator_next(&words);
    if (value_is(words.word, BEFORE_WORD))
        return parse_before(&words, molecule, moment, error);
    if (more && strpbrk(words.word, "0123456789")) {
        if (!actor_parse(&moment->atom, molecule, words.word, error))
            return false;
        more = word_iterator_next(&words);
    }
    if (!more || text[words.end])
        return error_set(
            error, "expected a step or an event, such as 31, \"%s1 wait\" or rest, not \"%.40s\"",
            molecule->symbol[0], text);
    return parse_name(words.word, moment, error);
}

struct moment_text moment_format(const struct note_moment *moment, const struct molecule *molecule)
{
    struct moment_text out = { START_WORD };
    const char *name =
        moment->kind == MOMENT_CALL ? op_names[moment->op] : event_names[moment->event];
    if (moment->kind == MOMENT_STEP) {
        if (moment->step)
            snprintf(out.text, sizeof out.text, "%" PRIu64, moment->step);
    } else if (moment->kind == MOMENT_BEFORE) {
        snprintf(out.text, sizeof out.text, BEFORE_WORD " %s",
                 actor_name(molecule, moment->atom).text);
    } else if (moment->atom.number) {
        snprintf(out.text, sizeof out.text, "%s %s", actor_name(molecule, moment->atom).text, name);
    } else {
        snprintf(out.text, sizeof out.text, "%s", name);
    }
    return out;
}

/* A step is at most INT64_MAX, which leaves the top bit to mark the other kinds. */
static uint64_t key_for(enum moment_kind kind, unsigned what, struct actor atom)
{
    const uint64_t who = atom.number ? (uint64_t)(uint8_t)atom.element << 32 | atom.number : 0;
    return UINT64_C(1) << 63 | (uint64_t)kind << 56 | (uint64_t)what << 40 | who;
}

uint64_t moment_key(const struct note_moment *moment)
{
    if (moment->kind == MOMENT_STEP)
        return moment->step;
    const unsigned what = moment->kind == MOMENT_CALL    ? (unsigned)moment->op
                          : moment->kind == MOMENT_EVENT ? (unsigned)moment->event
                                                         : 0;
    return key_for(moment->kind, what, moment->atom);
}

int moments_reached(const struct event *event, uint64_t keys[MOMENTS_AN_EVENT])
{
    int count = 0;
    keys[count++] = event->step;
    keys[count++] = key_for(MOMENT_EVENT, event->kind, NOBODY);
    keys[count++] = key_for(MOMENT_EVENT, event->kind, event->atom);
    if (event->kind == EVENT_CALL || event->kind == EVENT_WAIT) {
        keys[count++] = key_for(MOMENT_CALL, event->op, NOBODY);
        keys[count++] = key_for(MOMENT_CALL, event->op, event->atom);
    } else if (event->kind == EVENT_ARRIVE) {
        keys[count++] = key_for(MOMENT_BEFORE, 0, event->atom);
    }
    return count;
}
