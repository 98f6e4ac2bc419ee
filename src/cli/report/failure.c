#include "cli/report/failure.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "cli/report/json.h"
#include "ui/session/scene_setup.h"

enum { SENTENCE_WIDTH = 62, TOLD_WHOLE = 40 };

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

static void print_step(void *context, const struct told_step *told)
{
    (void)context;
    if (told->first)
        printf("%4" PRIu64 "  ", told->step);
    else
        printf("%6s", "");
    text_print(stdout, told->sentence);
    const int width = (int)text_characters(told->sentence, strlen(told->sentence));
    if (told->line)
        printf("%*s  line %d", width < SENTENCE_WIDTH ? SENTENCE_WIDTH - width : 0, "", told->line);
    putchar('\n');
}

static uint64_t last_step(const struct subject_report *report, const struct scenario *failure)
{
    const struct replay *replay =
        verification_replay(report->verification, report->proof->reported);
    return replay->confirmed ? replay->length : failure->schedule_length;
}

void report_steps(const struct subject_report *report, const struct scenario *failure,
                  void (*tell)(void *context, const struct told_step *told), void *context)
{
    const struct replay *replay =
        verification_replay(report->verification, report->proof->reported);
    const uint64_t last = last_step(report, failure);
    struct scene *scene = scene_for_run(
        &(struct run_setup){ .scenario = failure, .solution = report->request->solution });
    uint64_t read = 0, told = UINT64_MAX;
    if (report->request->solution && solution_runs_main(report->request->solution)) {
        tell(context,
             &(struct told_step){
                 .sentence =
                     "T1 runs main(). T2 waits until it has set up, and only then do atoms arrive.",
                 .first = true });
        told = 0;
    }
    for (size_t i = 0; i < replay->event_count && replay->events[i].step <= last; i++) {
        /* The verdict gives the first race, and others only follow from it. */
        if (replay->events[i].kind != EVENT_RACE && replay->events[i].kind != EVENT_END)
            scene_apply(scene, &replay->events[i]);
        for (const struct scene_line *line; (line = scene_line(scene, read)); read++) {
            if (repeats_a_cause(scene, line) && line->step == told)
                continue;
            const bool first = line->step != told;
            const int at = first && line->step ? replay->calls[line->step - 1].line : 0;
            if (!is_left_out(replay, line->step, last))
                tell(context, &(struct told_step){ line->step, line->text, first, at });
            told = line->step;
        }
    }
    scene_free(scene);
}

void report_failure(const struct subject_report *report, const struct scenario *failure)
{
    const struct proof *proof = report->proof;
    const enum rule rule = proof->reported;
    printf("%s schedule that breaks %s%s:\n",
           proof->shortest                        ? "A shortest"
           : proof->counterexamples[rule].sampled ? "A sampled"
                                                  : "A",
           rule_names[rule],
           last_step(report, failure) > TOLD_WHOLE ? " (routine steps are left out)" : "");
    report_steps(report, failure, print_step, NULL);
    putchar('\n');
}

json_t *report_failure_json(const struct subject_report *report)
{
    const struct proof *proof = report->proof;
    const struct trace *trace = &proof->counterexamples[proof->reported].trace;
    const struct replay *replay = verification_replay(report->verification, proof->reported);
    const uint64_t last = report->verdict->findings[proof->reported].step;
    json_t *schedule = json_array(), *lines = json_array();
    for (size_t i = 0; i < trace->length && i < last; i++) {
        json_array_append_new(
            schedule,
            json_string(move_format(&report->request->scenario->molecule, &trace->moves[i]).text));
        json_array_append_new(lines, json_integer(i < replay->length ? replay->calls[i].line : 0));
    }
    return json_pack("{ss sb so so}", "rule", rule_names[proof->reported], "shortest",
                     proof->shortest, "schedule", schedule, "lines", lines);
}

static bool stuck_alike(const struct position *a, const struct position *b)
{
    return a->thread.number && b->thread.number && a->line == b->line && a->asleep == b->asleep &&
           (!a->asleep || (a->op == b->op &&
                           strcmp(a->object ? a->object : "", b->object ? b->object : "") == 0));
}

static const char *awaited(enum op op)
{
    switch (op) {
    case OP_SEM_WAIT:
        return "a post to";
    case OP_COND_WAIT:
        return "a signal on";
    case OP_BARRIER_WAIT:
        return "more threads at";
    case OP_THREAD_JOIN:
        return "a thread to end";
    default:
        return "the lock";
    }
}

static void print_wait(FILE *out, const struct molecule *molecule, const struct position *position,
                       int count)
{
    char place[32] = "in a header";
    if (position->line)
        snprintf(place, sizeof place, "at line %d", position->line);
    if (!position->asleep) {
        fprintf(out, " go%s round a loop %s.\n", count > 1 ? "" : "es", place);
        return;
    }
    fprintf(out, " wait%s %s for %s", count > 1 ? "" : "s", place,
            awaited(position->on_lock ? OP_LOCK : position->op));
    if (position->object) {
        fputc(' ', out);
        text_print(out, position->object);
    }
    if (position->holder.number)
        fprintf(out, ", which %s holds", actor_name(molecule, position->holder).text);
    fputs(".\n", out);
}

void report_stuck(FILE *out, const struct subject_report *report, const char *indent)
{
    const struct molecule *molecule = &report->request->scenario->molecule;
    const struct replay *replay = verification_replay(report->verification, RULE_PROGRESS);
    const struct position *positions = replay->positions;
    for (size_t slot = 0; replay->confirmed && slot < replay->slots; slot++) {
        if (positions[slot].asleep && !positions[slot].line &&
            positions[slot].thread.element == NO_ELEMENT) /* a main() that has set up */
            continue;
        int count = 0;
        for (size_t other = 0; other < replay->slots; other++) {
            if (!stuck_alike(&positions[slot], &positions[other]))
                continue;
            if (other < slot) /* it was told with that one */
                break;
            fprintf(out, "%s%s", count++ ? ", " : indent,
                    actor_name(molecule, positions[other].thread).text);
        }
        if (count)
            print_wait(out, molecule, &positions[slot], count);
    }
}

json_t *report_stuck_json(const struct subject_report *report)
{
    const struct molecule *molecule = &report->request->scenario->molecule;
    const struct replay *replay = verification_replay(report->verification, RULE_PROGRESS);
    json_t *stuck = json_array();
    for (size_t slot = 0; replay->confirmed && slot < replay->slots; slot++) {
        const struct position *position = &replay->positions[slot];
        if (position->thread.number)
            json_array_append_new(
                stuck, json_pack("{ss si ss so* sb}", "thread",
                                 actor_name(molecule, position->thread).text, "line",
                                 position->line, "call", op_names[position->op], "object",
                                 position->object ? report_string(position->object) : NULL,
                                 "asleep", position->asleep));
    }
    return stuck;
}
