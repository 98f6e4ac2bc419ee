#include "cli/report/failure.h"

#include <inttypes.h>
#include <string.h>

#include "base/text.h"
#include "cli/report/json.h"
#include "cli/report/story.h"
#include "cli/report/thread_names.h"

enum { SENTENCE_WIDTH = 62 };

static void print_step(const struct told_step *told)
{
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

void report_failure(const struct subject_report *report, const struct scenario *failure)
{
    const struct proof *proof = report->proof;
    const enum rule rule = proof->reported;
    const struct story story = story_of_failure(report, failure);
    printf("%s schedule that breaks %s%s:\n",
           proof->shortest                        ? "A shortest"
           : proof->counterexamples[rule].sampled ? "A sampled"
                                                  : "A",
           rule_names[rule], story.abridged ? " (routine steps are left out)" : "");
    for (size_t i = 0; i < story.count; i++)
        print_step(&story.steps[i]);
    story_free(&story);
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

static void print_named(FILE *out, const struct subject_report *report, const char *text)
{
    text_print(out, thread_names_apply(report, RULE_PROGRESS, text).text);
}

static void print_thread(FILE *out, const struct subject_report *report, struct actor thread)
{
    print_named(out, report, actor_name(&report->request->scenario->molecule, thread).text);
}

static void print_wait(FILE *out, const struct subject_report *report,
                       const struct position *position, int count)
{
    char place[32] = "in a header";
    if (position->line)
        snprintf(place, sizeof place, "at line %d", position->line);
    if (!position->asleep) {
        fprintf(out, " go%s round a loop %s.\n", count > 1 ? "" : "es", place);
        return;
    }
    const char *what = awaited(position->on_lock ? OP_LOCK : position->op);
    fprintf(out, " wait%s %s for %s", count > 1 ? "" : "s", place, what);
    if (position->object &&
        !(strcmp(position->object, "lock") == 0 && strcmp(what, "the lock") == 0)) {
        fputc(' ', out);
        print_named(out, report, position->object);
    }
    if (position->holder.number) {
        fputs(", which ", out);
        print_thread(out, report, position->holder);
        fputs(" holds", out);
    }
    fputs(".\n", out);
}

void report_stuck(FILE *out, const struct subject_report *report, const char *indent)
{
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
            fputs(count++ ? ", " : indent, out);
            print_thread(out, report, positions[other].thread);
        }
        if (count)
            print_wait(out, report, &positions[slot], count);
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
