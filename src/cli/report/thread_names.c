#include "cli/report/thread_names.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return true;
    return false;
}

/* NULL if the word is no started thread's name, or if the file uses it too, as for a variable. */
static const struct event *start_of(const struct subject_report *report,
                                    const struct replay *replay, const char *word, size_t length)
{
    if (length < 2 || word[0] != 'T' || !isdigit((unsigned char)word[1]))
        return NULL;
    for (size_t i = 0; i < replay->event_count; i++) {
        const struct event *event = &replay->events[i];
        if (event->kind != EVENT_START)
            continue;
        const struct actor_name name =
            actor_name(&report->request->scenario->molecule, event->atom);
        if (text_has_word(name.text, word, length))
            return has_word(solution_source(report->request->solution), name.text) ? NULL : event;
    }
    return NULL;
}

static void add_function(struct scene_text *named, const struct replay *replay,
                         const struct event *start)
{
    int alike = 0, place = 0;
    for (size_t i = 0; i < replay->event_count; i++) {
        const struct event *event = &replay->events[i];
        alike += event->kind == EVENT_START && event->text && strcmp(event->text, start->text) == 0;
        place = event == start ? alike : place;
    }
    text_append(named->text, sizeof named->text, "%s()", start->text);
    if (alike > 1)
        text_append(named->text, sizeof named->text, " #%d", place);
}

struct scene_text thread_names_apply(const struct subject_report *report, enum rule rule,
                                     const char *text)
{
    const struct replay *replay = verification_replay(report->verification, rule);
    struct scene_text named = { "" };
    for (size_t length; *text; text += length) {
        for (length = 1; is_in_word(*text) && is_in_word(text[length]);)
            length++;
        const struct event *start =
            report->request->solution ? start_of(report, replay, text, length) : NULL;
        if (start && start->value == START_SET_UP)
            text_append(named.text, sizeof named.text, *named.text ? "the set-up" : "The set-up");
        else if (start && start->text)
            add_function(&named, replay, start);
        else
            text_append(named.text, sizeof named.text, "%.*s", (int)length, text);
    }
    return named;
}

struct scene_text thread_names_cause(const struct subject_report *report, enum rule rule)
{
    return thread_names_apply(report, rule, report->verdict->findings[rule].cause);
}
