#include "cli/report/feedback.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/report/failure.h"
#include "cli/report/proof.h"
#include "cli/report/story.h"
#include "cli/report/thread_names.h"
#include "program/loader/source.h"
#include "ui/session/scene_setup.h"
#include "ui/tui/panes/rule_words.h"
#include "ui/workbench/rejection.h"

/* With a number and an extension, a name still fits in NAME_MAX. */
enum { LONGEST_NAME = 200 };

struct page {
    FILE *out;
    const struct feedback *feedback;
    const char *source; /* cleaned; empty if there is none */
};

bool feedback_wanted(const char *save)
{
    if (!save || !*save)
        return false;
    char *inside = file_join(save, ".");
    const bool folder = save[strlen(save) - 1] == '/' || access(inside, F_OK) == 0;
    free(inside);
    return folder;
}

/* Some file systems ignore case. */
static bool is_taken(char *const *names, int count, const char *name)
{
    for (int i = 0; i < count; i++)
        if (strcasecmp(names[i], name) == 0)
            return true;
    return false;
}

char **feedback_names(const char *const *paths, int count)
{
    char **names = (char **)memory_new((size_t)count, sizeof *names);
    for (int i = 0; i < count; i++) {
        const char *path = paths[i];
        while (strlen(path) > LONGEST_NAME || text_is_continuation(*path) ||
               (*path && strchr("./-", *path)))
            path++;
        char flat[LONGEST_NAME + 1], name[sizeof flat + 16];
        snprintf(flat, sizeof flat, "%s", *path ? path : "file");
        text_clean(flat);
        for (char *at = flat; (at = strpbrk(at, "/\n"));)
            *at = '_';
        snprintf(name, sizeof name, "%s", flat);
        for (int copy = 2; is_taken(names, i, name); copy++)
            snprintf(name, sizeof name, "%s-%d", flat, copy);
        names[i] = memory_string(name);
    }
    return names;
}

static void quote_line(const struct page *page, int line)
{
    const char *text = page->source;
    for (int i = 1; i < line && *text; i++)
        text += strcspn(text, "\n") + (strchr(text, '\n') != NULL);
    text += strspn(text, " ");
    if (line > 0 && *text)
        fprintf(page->out, "%12d | %.*s\n", line, (int)strcspn(text, "\n"), text);
}

static void write_step(const struct page *page, const struct told_step *told)
{
    if (told->first)
        fprintf(page->out, "%4" PRIu64 "  %s\n", told->step, told->sentence);
    else
        fprintf(page->out, "%6s%s\n", "", told->sentence);
    quote_line(page, told->line);
}

static void write_word(FILE *out, const char *before, const char *text)
{
    char *word = text_for_shell(text);
    fprintf(out, "%s%s", before, word);
    free(word);
}

static void write_replay(FILE *out, const char *saved, const char *path)
{
    write_word(out, "\n    h2oviz ", saved);
    write_word(out, " --strategy ", path);
    fputs("\n\n", out);
}

static void write_failure(struct page *page, const char *saved)
{
    const struct subject_report *report = page->feedback->report;
    fprintf(
        page->out,
        "\n%s\n\nH1 is the first hydrogen to arrive, O1 the first oxygen, and so on. Under each\n"
        "step is the line of your file that the thread is at.\n\n",
        report->proof->shortest ? "THE SHORTEST WAY TO FAIL" : "ONE WAY TO FAIL");
    const struct story story = story_of_failure(report, page->feedback->failure);
    for (size_t i = 0; i < story.count; i++)
        write_step(page, &story.steps[i]);
    story_free(&story);
    fprintf(page->out, "\n%s.\n", thread_names_cause(report, report->proof->reported).text);
    if (report->proof->reported == RULE_PROGRESS)
        report_stuck(page->out, report, "    ");
    fputs("\nTO WATCH IT\n\nWith the saved failure and your unchanged file in one folder:\n",
          page->out);
    write_replay(page->out, file_base_name(saved), file_base_name(report->subject));
    fputs("Or, from where it was marked:\n", page->out);
    write_replay(page->out, saved, report->subject);
}

static void write_rules(const struct page *page)
{
    const struct subject_report *report = page->feedback->report;
    const struct verdict *verdict = report->verdict;
    struct scene *scene = scene_for_run(&(struct run_setup){
        .scenario = report->request->scenario, .solution = report->request->solution });
    fputs("\nTHE RULES\n\n", page->out);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        const bool required = verdict->required & RULE_BIT(rule);
        const bool broken = verdict->rules[rule] == RULE_BROKEN;
        const char *doubt = required ? verdict_doubt(verdict, rule) : NULL;
        if (!broken && !doubt && (!required || verdict->rules[rule] != RULE_OK))
            continue;
        const char *word = required ? "BROKEN" : "Advice";
        if (!broken)
            word = doubt ? "Unknown" : "Kept";
        fprintf(page->out, "  %-8s %s (%s)\n", word, rule_meaning(scene, rule).text,
                rule_names[rule]);
        if (broken || doubt)
            fprintf(page->out, "%11s%s.\n", "",
                    broken ? thread_names_cause(report, rule).text : doubt);
    }
    scene_free(scene);
}

static void write_limits(FILE *out, const struct subject_report *report)
{
    const struct proof *proof = report->proof;
    if (*proof->warning)
        fprintf(out, "  %-8s At %s.\n", "Advice", proof->warning);
    if (*proof->own.mistake)
        fprintf(out, "  %-8s %s.\n", "Advice", proof->own.mistake);
    if (*proof->stalls)
        fprintf(out, "  %-8s A spare atom can hold a molecule up, as in %s.\n", "Advice",
                proof->stalls);
    if (!proof->any)
        fputs("\nNo size was searched to the end.\n", out);
    else if (report->request->own_arrivals)
        fputs("\n\"Kept\" means in every order of the threads, for the given arrivals.\n", out);
    else
        fprintf(out, "\n\"Kept\" means in every order of the threads, with up to %d molecule%s.\n",
                proof->covered, proof->covered == 1 ? "" : "s");
    if (report_race_spoils(report))
        fputs(RACE_SPOILS "\n", out);
    if (proof->caveats.needs_signal && verdict_keeps_any(report->verdict))
        fputs("Spurious wake-ups were not tried: add --spurious.\n", out);
    if (report_not_checked(report))
        fprintf(out, "Not checked: %s.\n", report_not_checked(report));
    if (report->verdict->result == RESULT_INCONCLUSIVE && *proof->stop.text)
        fprintf(out, "It went no further: %s.\n", proof->stop.text);
}

static void write_rejection(struct page *page)
{
    const struct subject_report *report = page->feedback->report;
    struct sources sources = { .count = 0 };
    sources_add(&sources, report->subject, NULL);
    struct rejection rejection =
        rejection_make(&sources, 0, report->proof->stop.text, page->feedback->diagnostics);
    fprintf(page->out, "\n%s\n", rejection.reason);
    const char *text = sources.files[rejection.file].text;
    if (rejection.details) {
        fprintf(page->out, "\n%s", rejection.details);
    } else if (rejection.line && text) {
        char *source = source_display(text);
        fputc('\n', page->out);
        quote_line(&(struct page){ page->out, .source = source }, rejection.line);
        free(source);
    }
    rejection_clear(&rejection);
    sources_clear(&sources);
}

static void write_next_step(FILE *out, const struct subject_report *report)
{
    const struct scenario *scenario = report->request->scenario;
    fputs("To work on it, with a new verdict each time that you save:\n", out);
    write_word(out, "\n    h2oviz ", file_base_name(report->subject));
    for (enum shape_part part = 0; part < SHAPE_PARTS; part++)
        if (*scenario->shape.parts[part]) {
            fprintf(out, " %s", shape_options[part]);
            write_word(out, " ", scenario->shape.parts[part]);
        }
    for (int rule = 0, named = 0; rule < RULE_COUNT; rule++)
        if (scenario->require & RULE_BIT(rule))
            fprintf(out, "%s%s", named++ ? "," : " --require ", rule_names[rule]);
    fputs(scenario->spurious ? " --spurious\n" : "\n", out);
}

static void write_page(struct page *page, const char *saved)
{
    static const char *const headlines[] = {
        [RESULT_PASS] = "PASS. No order in which the threads can run breaks a required rule.",
        [RESULT_FAIL] = "FAIL. The threads can run in an order that breaks a rule.",
        [RESULT_INCONCLUSIVE] = "INCONCLUSIVE. No failure was found, but not all could be checked.",
        [RESULT_ERROR] =
            "NOT CHECKED. The file could not be run, so it has neither passed nor failed.",
    };
    const struct subject_report *report = page->feedback->report;
    const enum result result = report->verdict->result;
    const struct rule_list unproved = verdict_unproved(report->verdict);
    fprintf(page->out, "Feedback on %s\n\n", report->subject);
    if (*unproved.text)
        fprintf(page->out,
                "PASS, with %s unchecked. No failure was found, and the other required rules are "
                "proved.\n",
                unproved.text);
    else
        fprintf(page->out, "%s\n", headlines[result]);
    if (result == RESULT_ERROR || !report->verification) {
        write_rejection(page);
    } else {
        write_rules(page);
        write_limits(page->out, report);
    }
    if (page->feedback->failure)
        write_failure(page, saved);
    else if (result != RESULT_PASS)
        fputc('\n', page->out);
    if (result != RESULT_PASS)
        write_next_step(page->out, report);
}

static char *path_with(const struct feedback *feedback, const char *extension)
{
    return file_join(feedback->folder, text_format("%s%s", feedback->name, extension).text);
}

bool feedback_write(const struct feedback *feedback, struct error *error)
{
    const struct solution *solution = feedback->report->request->solution;
    char *saved = path_with(feedback, ".yaml"), *path = path_with(feedback, ".txt"), *text;
    size_t size;
    struct page page = { text_stream(&text, &size), feedback,
                         solution ? solution_source(solution) : "" };
    write_page(&page, saved);
    fclose(page.out);
    text_clean(text);
    bool written = file_write(path, text, strlen(text), FILE_REPLACE, error);
    if (written && feedback->failure)
        written = scenario_save(feedback->failure, saved, FILE_REPLACE, error);
    else if (written && unlink(saved) != 0 && errno != ENOENT)
        written = error_set(error, "cannot remove %s: %s", saved, strerror(errno));
    free(text);
    free(path);
    free(saved);
    return written;
}
