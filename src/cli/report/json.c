#include "cli/report/json.h"

#include <stdlib.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/text.h"

json_t *report_string(const char *text)
{
    char *clean = memory_string(text);
    text_clean(clean);
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

static json_t *count(uint64_t value)
{
    return json_integer((json_int_t)value);
}

static json_t *milliseconds(int64_t micros)
{
    return micros % MILLISECOND ? json_real((double)micros / MILLISECOND)
                                : json_integer(micros / MILLISECOND);
}

static void add_actors(json_t *object, const struct molecule *molecule, const struct event *event)
{
    const struct actor atom = event->atom;
    if (atom.number == 0 && event->thread.number == 0)
        return;
    json_object_set_new(object, "atom", json_string(actor_name(molecule, atom).text));
    json_object_set_new(object, "element",
                        atom.element == NO_ELEMENT ? json_null()
                                                   : json_string(molecule->symbol[atom.element]));
    json_object_set_new(object, "thread",
                        event->thread.number ? json_string(actor_name(molecule, event->thread).text)
                                             : json_null());
}

static void add_question(json_t *object, const struct question *question)
{
    if (!question)
        return;
    json_object_set_new(object, "ask", report_string(question->ask));
    if (!question->choice_count)
        return;
    json_t *choices = json_array();
    for (int i = 0; i < question->choice_count; i++)
        json_array_append_new(choices, report_string(question->choices[i]));
    json_object_set_new(object, "choices", choices);
    json_object_set_new(object, "answer", json_integer(question->answer));
}

json_t *report_event_json(const struct scene *scene, const struct event *event)
{
    const enum event_kind kind = event->kind;
    if (kind == EVENT_NEXT || kind == EVENT_PART || kind == EVENT_VALUE)
        return NULL;
    json_t *object = json_pack("{ss so so}", "event", event_names[kind], "step", count(event->step),
                               "ms", milliseconds(event->micros));
    add_actors(object, scene_molecule(scene), event);

    const bool call = kind == EVENT_CALL || kind == EVENT_WAIT || kind == EVENT_WAKE;
    if (call)
        json_object_set_new(object, "call", json_string(op_names[event->op]));
    if (event->text && kind != EVENT_START && event->op != OP_THREAD_START)
        json_object_set_new(object, call || kind == EVENT_RACE ? "object" : "text",
                            report_string(event->text));
    add_question(object, scene_question(scene, event));
    if (event->line)
        json_object_set_new(object, "line", json_integer(event->line));
    if (kind == EVENT_UNCHECKED)
        json_object_set_new(object, "rule", json_string(rule_names[event->value]));
    if (kind == EVENT_RACE)
        json_object_set_new(object, "other_line", json_integer(event->value));
    if ((kind == EVENT_BOND_BEGIN || kind == EVENT_CANCEL) && event->atom.number &&
        event->atom.element != NO_ELEMENT) {
        const struct scene_fairness fairness = scene_fairness(scene, event->atom);
        json_object_set_new(object, "waited_ms", milliseconds(fairness.waited));
        json_object_set_new(object, "overtaken", count(fairness.overtaken));
    }
    return object;
}

/* NULL if there are none. */
static json_t *doubts_json(const struct verdict *verdict)
{
    json_t *doubts = NULL;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        const char *doubt = verdict_doubt(verdict, (enum rule)rule);
        if (doubt && !doubts)
            doubts = json_object();
        if (doubt)
            json_object_set_new(doubts, rule_names[rule], report_string(doubt));
    }
    return doubts;
}

json_t *report_verdict_json(const char *subject, const struct molecule *molecule,
                            const struct verdict *verdict)
{
    json_t *leftover = json_object(), *rules = json_object(), *causes = json_object();
    for (int e = 0; e < molecule->elements; e++)
        if (verdict->leftover[e])
            json_object_set_new(leftover, molecule->symbol[e], count(verdict->leftover[e]));
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        json_object_set_new(rules, rule_names[rule],
                            json_string(rule_state_names[verdict->rules[rule]]));
        if (verdict->rules[rule] == RULE_BROKEN)
            json_object_set_new(causes, rule_names[rule],
                                report_string(verdict->findings[rule].cause));
    }
    return json_pack("{ss so ss so so so so so*}", "event", "verdict", "subject",
                     report_string(subject), "result", result_names[verdict->result], "molecules",
                     count(verdict->molecules), "leftover", leftover, "rules", rules, "causes",
                     causes, "unchecked_because", doubts_json(verdict));
}

void report_json(json_t *object)
{
    if (!object)
        return;
    json_dumpf(object, stdout, JSON_COMPACT | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(object);
}
