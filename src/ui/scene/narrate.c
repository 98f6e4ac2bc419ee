/* Events into lines. A call's sentence stays in the draft until its step ends, so that one line
 * can also say whom it woke and what it changed. */
#include "ui/scene/narrate.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"
#include "ui/scene/phrase.h"

static void unref_line(struct shared_line *shared)
{
    if (shared && --shared->owners == 0)
        free(shared);
}

void narrate_share_lines(const struct scene *copy)
{
    for (size_t i = 0; i < SCENE_LINES && copy->lines[i]; i++)
        copy->lines[i]->owners++;
}

void narrate_free_lines(const struct scene *scene)
{
    for (size_t i = 0; i < SCENE_LINES && scene->lines[i]; i++)
        unref_line(scene->lines[i]);
}

static void write_line(struct scene *scene, enum tone tone, const struct scene_text *text)
{
    const size_t size = strlen(text->text) + 1;
    struct shared_line *shared = memory_new(1, sizeof *shared + size);
    shared->owners = 1;
    shared->line = (struct scene_line){ .step = scene->status.step,
                                        .micros = scene->status.micros,
                                        .tone = tone,
                                        .broken = RULE_COUNT,
                                        .text = memcpy(shared->text, text->text, size) };
    struct shared_line **place = &scene->lines[scene->line_count++ % SCENE_LINES];
    unref_line(*place);
    *place = shared;
    scene->step_told = true;
}

static struct scene_line *latest_line(struct scene *scene)
{
    return &scene->lines[(scene->line_count - 1) % SCENE_LINES]->line;
}

/* What became of a call that can wake others. */
static struct scene_text outcome(const struct scene *scene)
{
    const struct draft *draft = &scene->draft;
    const struct tracked_part *part = part_find(scene, draft->part);
    if (draft->scaffold)
        return (struct scene_text){ "" };
    if (draft->woken_count)
        return phrase("%s wakes %s", strchr(draft->call.text, ',') ? ", and" : " and",
                      phrase_names(scene, draft->woken, draft->woken_count).text);
    if (part && !part->sleepers.count && (draft->op == OP_SIGNAL || draft->op == OP_BROADCAST))
        return phrase(", but nobody is waiting there");
    if (draft->op == OP_BARRIER_WAIT && runs_barrier_action(scene, scene->status.acted))
        return phrase(", so it runs the action");
    return (struct scene_text){ "" };
}

static void flush(struct scene *scene)
{
    struct draft *draft = &scene->draft;
    if (!draft->call.text[0])
        return;
    struct scene_text text =
        phrase("%s%s%s.", draft->call.text, outcome(scene).text, draft->changes.text);
    write_line(scene, draft->tone, &text);
    latest_line(scene)->aside = draft->aside;
    *draft = (struct draft){ 0 };
}

static void say(struct scene *scene, enum tone tone, struct scene_text text)
{
    flush(scene);
    write_line(scene, tone, &text);
}

static void begin_draft(struct scene *scene, enum tone tone, struct scene_text call)
{
    flush(scene);
    scene->draft = (struct draft){ .call = call, .tone = tone, .part = NO_PART };
}

static void tell_wake(struct scene *scene, const struct event *event)
{
    struct draft *draft = &scene->draft;
    struct actor_name name = phrase_name(scene, event->atom);
    if (actor_same(event->thread, event->atom)) {
        say(scene, TONE_WAIT,
            phrase("%s wakes though nobody signalled: a spurious wake-up, which is allowed.",
                   name.text));
    } else if (!draft->call.text[0]) {
        const char *cause = event->op == OP_COND_WAIT ? "Freeing the lock" : "That";
        say(scene, TONE_PLAIN, phrase("%s wakes %s.", cause, name.text));
    } else {
        if (draft->woken_count < ARRAY_LEN(draft->woken))
            draft->woken[draft->woken_count] = event->atom;
        draft->woken_count++;
    }
}

/* A call's own words cover its semaphore, lock or barrier; counters change unannounced. */
static void tell_value(struct scene *scene, const struct event *event)
{
    const struct scene_part *part = scene_part(scene, event->part);
    struct draft *draft = &scene->draft;
    if (!part || !role_is_counter(part->role) || part->value == event->value ||
        !event->thread.number)
        return;
    if (!draft->call.text[0])
        begin_draft(scene, TONE_PLAIN,
                    phrase("%s runs on", phrase_name(scene, event->thread).text));
    phrase_add(&draft->changes, "%s %s = %d", draft->changes.text[0] ? "," : "; now", part->name,
               event->value);
}

/* "H1 bonds", or "T1 bonds H1" when the release is not the atom's own. */
static struct scene_text bonds(const struct scene *scene, const struct event *event)
{
    struct actor_name thread = phrase_name(scene, event->thread);
    if (actor_same(event->thread, event->atom))
        return phrase("%s %ss", thread.text, phrase_bond(scene));
    if (!event->atom.number)
        return phrase("%s releases %s that has not arrived", thread.text,
                      phrase_atoms(scene, event->atom.element, 1).text);
    return phrase("%s releases %s", thread.text, phrase_name(scene, event->atom).text);
}

static void tell_bond(struct scene *scene, const struct event *event)
{
    const struct group *group = scene_latest_group(scene);
    struct scene_text text = bonds(scene, event);
    struct scene_text title = phrase("%s %" PRIu64, scene->words.group, group->number);
    struct scene_text members = phrase_names(scene, group->members, (size_t)group->count);
    enum tone tone = TONE_BOND;
    const uint64_t overtaken = scene_fairness(scene, event->atom).overtaken;
    if (overtaken > 1)
        phrase_add(&text, " at last, overtaken %" PRIu64 " times", overtaken);

    if (group->malformed) {
        tone = TONE_BAD;
        phrase_add(&text, ", and %s is malformed: %s.", title.text, members.text);
    } else if (!forming_group(scene)) {
        tone = TONE_GOOD;
        phrase_add(&text, ", which completes %s: %s.", title.text, members.text);
    } else {
        uint32_t counts[MAX_ELEMENTS] = { 0 };
        for (int i = 0; i < group->count; i++)
            counts[group->members[i].element]++;
        phrase_add(&text, "; %s still needs %s.", title.text,
                   phrase_lack(scene, counts, true).text);
    }
    say(scene, tone, text);
}

static struct scene_text bond_ends(const struct scene *scene, const struct event *event)
{
    struct actor_name thread = phrase_name(scene, event->thread);
    if (actor_same(event->thread, event->atom))
        return phrase("%s finishes %sing", thread.text, phrase_bond(scene));
    return phrase("%s finishes releasing %s", thread.text, phrase_name(scene, event->atom).text);
}

static void tell_lead(struct scene *scene, const struct event *event)
{
    const struct scene_thread *leader = scene_thread(scene, event->thread);
    struct scene_text text = scene_leading(scene);
    if (leader && leader->group)
        phrase_add(&text, ", as the leader of %s %" PRIu64, scene->words.group, leader->group);
    begin_draft(scene, TONE_BOND, text);
}

static void tell_leave(struct scene *scene, const struct event *event)
{
    const struct scene_thread *thread = scene_thread(scene, event->atom);
    struct actor_name name = phrase_name(scene, event->atom);
    if (thread && thread->actor.element != NO_ELEMENT && thread->place < PLACE_BONDING)
        say(scene, TONE_PLAIN,
            phrase("%s's thread returns, though it has yet to %s.", name.text, phrase_bond(scene)));
    else if (scene->draft.call.text[0])
        phrase_add(&scene->draft.changes, ", then leaves");
    else
        say(scene, TONE_PLAIN, phrase("%s leaves.", name.text));
    scene->draft.aside &= event->atom.element == NO_ELEMENT;
    flush(scene);
}

/* Nothing for an atom that only lacked partners. */
static struct scene_text wait_summary(struct scene_fairness fairness)
{
    if (!fairness.overtaken)
        return (struct scene_text){ "" };
    return phrase(": it waited %.1f s, overtaken %" PRIu64 " time%s",
                  (double)fairness.waited / SECOND, fairness.overtaken,
                  fairness.overtaken == 1 ? "" : "s");
}

static struct scene_text cancellation(const struct scene *scene, const struct event *event)
{
    const struct scene_thread *thread = scene_thread(scene, event->atom);
    struct scene_text text = phrase(event->value ? "%s is turned away" : "%s is cancelled",
                                    phrase_name(scene, event->atom).text);
    const struct scene_fairness fairness = scene_fairness(scene, event->atom);
    if (thread && thread->actor.element != NO_ELEMENT && thread->place < PLACE_BONDING)
        phrase_add(&text, " without %sing%s", phrase_bond(scene), wait_summary(fairness).text);
    else if (thread && thread->group)
        phrase_add(&text, "; it had already %sed", phrase_bond(scene));
    phrase_add(&text, ".");
    return text;
}

/* EVENT_NEXT ends a step, and is narrated only if the step has no other line. */
static void tell_next(struct scene *scene, const struct event *event)
{
    if (!actor_same(event->atom, scene->status.acted))
        return;
    flush(scene);
    if (!scene->step_told && event->step)
        say(scene, TONE_PLAIN, scene_explain(scene, event->atom));
}

static void tell_start(struct scene *scene, const struct event *event)
{
    struct actor_name name = phrase_name(scene, event->atom);
    const struct scene_text starter =
        phrase("%s", event->thread.number ? phrase_name(scene, event->thread).text : "The set-up");
    if (event->value == START_SET_UP)
        say(scene, TONE_ARRIVAL,
            phrase("%s stands for the set-up. No atom arrives until it ends.", name.text));
    else if (event->text && !event->thread.number && strcmp(event->text, "main") == 0)
        say(scene, TONE_ARRIVAL, phrase("%s runs main().", name.text));
    else if (event->text)
        say(scene, TONE_ARRIVAL,
            phrase("%s starts a thread, %s, to run %s().", starter.text, name.text, event->text));
    else if (scene->status.closed && !event->thread.number)
        say(scene, TONE_REST, phrase("%s starts, to run the solution's own shutdown.", name.text));
    else
        say(scene, TONE_ARRIVAL,
            phrase("%s starts a background thread, %s.", starter.text, name.text));
}

/* False if the call is the file's own. */
static bool tell_scaffold(struct scene *scene, const struct event *event)
{
    const enum scaffold scaffold = scaffold_of(event);
    if (scaffold == SCAFFOLD_NONE)
        return false;
    begin_draft(scene, TONE_PLAIN, explain_scaffold(scene, event, scaffold));
    scene->draft.scaffold = scaffold;
    /* Where main() lets the atoms in, and where it stops, are news to the author. */
    scene->draft.aside = scaffold != SCAFFOLD_MAIN_STOPS &&
                         !(scaffold == SCAFFOLD_SET_UP && event->op == OP_SEM_POST);
    if (event->kind == EVENT_WAIT)
        flush(scene);
    return true;
}

static void tell_broken(struct scene *scene, rule_set fresh)
{
    const struct verdict *verdict = validator_verdict(scene->validator);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (!(fresh & RULE_BIT(rule)))
            continue;
        bool required = verdict->required & RULE_BIT(rule);
        say(scene, required ? TONE_BAD : TONE_WARNING,
            phrase("%s (%s): %s.", required ? "Broken" : "Warning", rule_names[rule],
                   verdict->findings[rule].cause));
        latest_line(scene)->broken = (enum rule)rule;
    }
}

void narrate_before(struct scene *scene, const struct event *event)
{
    if (event->kind == EVENT_VALUE)
        tell_value(scene, event);
    else if (event->kind == EVENT_LEAVE)
        tell_leave(scene, event);
    else if (event->kind == EVENT_CANCEL)
        say(scene, TONE_REST, cancellation(scene, event));
}

static void tell_note(struct scene *scene, const struct event *event)
{
    const struct question *question = scene_question(scene, event);
    if (question && question->answer)
        say(scene, TONE_NOTE,
            phrase("%s (%s) %s", question->ask, question->choices[question->answer - 1],
                   event->text));
    else if (question)
        say(scene, TONE_NOTE, phrase("%s %s", question->ask, event->text));
    else
        say(scene, TONE_NOTE, phrase("%s", event->text));
    struct scene_line *line = latest_line(scene);
    line->note = event->text;
    line->question = question;
}

/* Events that report on the run, and move no thread. */
static void tell_run_event(struct scene *scene, const struct event *event, rule_set fresh)
{
    switch (event->kind) {
    case EVENT_NOTE:
        tell_note(scene, event);
        break;
    case EVENT_REST:
        if (scene->status.hung)
            say(scene, TONE_BAD, explain_hang(scene));
        else if (!scene->status.closed) /* by then the leftovers have been cancelled */
            say(scene, TONE_REST, explain_rest(scene));
        break;
    case EVENT_CLOSE:
        say(scene, TONE_REST, phrase("Shutdown begins: there will be no more arrivals."));
        break;
    case EVENT_END:
        say(scene, TONE_REST,
            phrase("Every thread %s. The run is over.",
                   scene->status.crashed ? "dies with the process" : "has ended"));
        break;
    case EVENT_UNCHECKED:
        if ((event->value == RULE_RACE || event->value == RULE_ORDER) &&
            !(validator_config(scene->validator)->required & RULE_BIT(event->value)))
            break; /* it is true of the language, and is no news of this run */
        say(scene, TONE_WARNING,
            phrase("The rule %s cannot be checked: %s.", rule_names[event->value], event->text));
        break;
    case EVENT_WARNING:
        say(scene, TONE_WARNING, phrase("Warning: %s.", event->text));
        break;
    /* The first of each of these is told as its rule's cause. */
    case EVENT_RACE:
        if (!fresh)
            say(scene, TONE_BAD,
                phrase("%s at line %d and %s at line %d race for %s.",
                       phrase_name(scene, event->thread).text, event->line,
                       phrase_name(scene, event->atom).text, event->value, event->text));
        break;
    case EVENT_SPIN:
        if (!fresh)
            say(scene, TONE_WARNING,
                phrase("%s goes round a loop at line %d that changes nothing.",
                       phrase_name(scene, event->thread).text, event->line));
        break;
    case EVENT_CRASH:
        if (!fresh)
            say(scene, TONE_BAD, phrase("The solution %s.", event->text));
        break;
    default:
        break;
    }
}

void narrate_after(struct scene *scene, const struct event *event, rule_set fresh)
{
    const struct slot *slot = slot_find(scene, event->atom);
    switch (event->kind) {
    case EVENT_ARRIVE:
        say(scene, TONE_ARRIVAL,
            phrase("%s arrives: a new %s thread.", phrase_name(scene, event->atom).text,
                   scene->words.element[event->atom.element]));
        break;
    case EVENT_START:
        tell_start(scene, event);
        break;
    case EVENT_CALL:
        if (tell_scaffold(scene, event))
            break;
        begin_draft(scene, TONE_PLAIN, explain_call(scene, event));
        scene->draft.op = event->op;
        scene->draft.part = event->part;
        break;
    case EVENT_WAIT:
        if (slot && !tell_scaffold(scene, event))
            say(scene, TONE_WAIT, explain_wait(scene, slot));
        break;
    case EVENT_WAKE:
        tell_wake(scene, event);
        break;
    case EVENT_BOND_BEGIN:
        tell_bond(scene, event);
        break;
    case EVENT_BOND_END:
        begin_draft(scene, TONE_PLAIN, bond_ends(scene, event));
        break;
    case EVENT_LEAD:
        tell_lead(scene, event);
        break;
    case EVENT_NEXT:
        tell_next(scene, event);
        break;
    default:
        tell_run_event(scene, event, fresh);
    }
    tell_broken(scene, fresh);
}

void narrate_end_step(struct scene *scene)
{
    flush(scene);
    scene->step_told = false;
}

uint64_t scene_line_count(const struct scene *scene)
{
    return scene->line_count;
}

const struct scene_line *scene_line(const struct scene *scene, uint64_t index)
{
    if (index >= scene->line_count || scene->line_count - index > SCENE_LINES)
        return NULL;
    return &scene->lines[index % SCENE_LINES]->line;
}
