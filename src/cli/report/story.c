#include "cli/report/story.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "cli/report/loops.h"
#include "cli/report/thread_names.h"
#include "ui/scene/phrase.h"
#include "ui/session/scene_setup.h"

enum { TOLD_WHOLE = 40 };

struct teller {
    struct story story;
    const struct subject_report *report;
    const struct replay *replay;
    const struct scene *scene;
    uint64_t last, told; /* steps: the failure's, and the latest that had a sentence */
};

/* The verdict, which follows the steps, gives each rule's cause. A crash's stays, as it says why
 * the steps end. */
static bool repeats_a_cause(const struct scene *scene, const struct scene_line *line)
{
    const struct verdict *verdict = validator_verdict(scene_validator(scene));
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (rule != RULE_CRASH && verdict->rules[rule] == RULE_BROKEN &&
            strstr(line->text, verdict->findings[rule].cause))
            return true;
    return false;
}

/* As when a loop over an array of variable length reads the same name each time. */
static bool reads_again(const struct position *call)
{
    const struct position *before = call - 1;
    return call->op == OP_READ && before->op == OP_READ && call->line == before->line &&
           actor_same(call->thread, before->thread) && call->object && before->object &&
           strcmp(call->object, before->object) == 0;
}

/* A long schedule leaves out what changes nothing, unless another thread moves next or just before:
 * that is where the order matters. */
static bool is_left_out(const struct replay *replay, uint64_t step, uint64_t last)
{
    if (step < 2 || step >= last || step >= replay->length)
        return false;
    const struct position *call = &replay->calls[step - 1];
    if (last <= TOLD_WHOLE)
        return reads_again(call) && actor_same(replay->moves[step].thread, call->thread);
    return (call->op == OP_READ || call->op == OP_BOND_END) &&
           actor_same(replay->moves[step - 2].thread, call->thread) &&
           actor_same(replay->moves[step].thread, call->thread);
}

/* The scene's sentence for a start introduces a number, which a renamed thread has no need of.
 * Empty if there is then nothing to say. */
static struct scene_text tell_start(const struct teller *teller, const struct event *start,
                                    const char *sentence)
{
    const struct subject_report *report = teller->report;
    const struct molecule *molecule = &report->request->scenario->molecule;
    const struct actor_name name = actor_name(molecule, start->atom);
    if (strcmp(thread_names_apply(report, report->proof->reported, name.text).text, name.text) == 0)
        return phrase("%s", sentence);
    if (start->value == START_SET_UP)
        return (struct scene_text){ "" };
    if (start->thread.number)
        return phrase("%s starts a thread, %s.", actor_name(molecule, start->thread).text,
                      name.text);
    if (strcmp(start->text, "main") == 0)
        return phrase("main() runs first. The atoms arrive only once it has set up.");
    return phrase("The set-up starts a thread, %s.", name.text);
}

/* `event` is the one that brought the line out. */
static void tell_line(struct teller *teller, const struct scene_line *line,
                      const struct event *event)
{
    struct story *story = &teller->story;
    if (repeats_a_cause(teller->scene, line) && line->step == teller->told)
        return;
    if (line->aside || is_left_out(teller->replay, line->step, teller->last)) {
        story->abridged = true;
        teller->told = line->step;
        return;
    }
    const bool starts = event->kind == EVENT_START && line->tone == TONE_ARRIVAL;
    char *sentence =
        memory_string(starts ? tell_start(teller, event, line->text).text : line->text);
    if (!*sentence) {
        free(sentence);
        return;
    }
    struct told_step told = {
        .step = line->step,
        .sentence = sentence,
        .first = !story->count || story->steps[story->count - 1].step != line->step,
        .thread = NOBODY,
    };
    if (line->step && line->step <= teller->replay->length) {
        const struct position *call = &teller->replay->calls[line->step - 1];
        told.line = told.first ? call->line : 0;
        told.op = call->op;
        if ((line->tone == TONE_PLAIN || line->tone == TONE_WAIT) && event->kind != EVENT_LEAVE)
            told.thread = call->thread;
    }
    story->steps = memory_reserve(story->steps, &story->capacity, story->count + 1, sizeof told);
    story->steps[story->count++] = told;
    teller->told = line->step;
}

struct story story_of_failure(const struct subject_report *report, const struct scenario *failure)
{
    const enum rule rule = report->proof->reported;
    const struct replay *replay = verification_replay(report->verification, rule);
    struct scene *scene = scene_for_run(
        &(struct run_setup){ .scenario = failure, .solution = report->request->solution });
    struct teller teller = {
        .report = report,
        .replay = replay,
        .scene = scene,
        .last = replay->confirmed ? replay->length : failure->schedule_length,
        .told = UINT64_MAX,
    };
    uint64_t read = 0;
    for (size_t i = 0; i < replay->event_count && replay->events[i].step <= teller.last; i++) {
        const struct event *event = &replay->events[i];
        /* The verdict gives the first race, and others only follow from it. */
        if (event->kind != EVENT_RACE && event->kind != EVENT_END)
            scene_apply(scene, event);
        for (const struct scene_line *line; (line = scene_line(scene, read)); read++)
            tell_line(&teller, line, event);
    }
    scene_free(scene);

    loops_fold(&teller.story, &failure->molecule);
    for (size_t i = 0; i < teller.story.count; i++) {
        char **sentence = &teller.story.steps[i].sentence;
        const struct scene_text named = thread_names_apply(report, rule, *sentence);
        free(*sentence);
        *sentence = memory_string(named.text);
    }
    return teller.story;
}

void story_free(const struct story *story)
{
    for (size_t i = 0; i < story->count; i++)
        free(story->steps[i].sentence);
    free(story->steps);
}
