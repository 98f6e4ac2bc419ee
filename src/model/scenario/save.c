/* From a scenario to a document's strings, and on to a file. */
#include "model/scenario/scenario.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"
#include "model/scenario/goal.h"
#include "model/scenario/schedule_text.h"
#include "model/scenario/schema.h"
#include "model/scenario/shorthand.h"
#include "model/scenario/values.h"

/* A long string of atoms gets spaces, where the line may wrap. */
enum { ATOMS_A_WORD = 36 };

static char *number_text(uint64_t number)
{
    char text[sizeof "18446744073709551615"];
    snprintf(text, sizeof text, "%" PRIu64, number);
    return memory_string(text);
}

static char *time_text(int64_t micros)
{
    return memory_string(duration_format(micros).text);
}

static char *flag_text(bool flag)
{
    return flag ? memory_string("true") : NULL;
}

static char **new_words(size_t count)
{
    return (char **)memory_new(count, sizeof(char *));
}

static char **rule_words(rule_set rules, size_t *count)
{
    char **words = new_words(RULE_COUNT);
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (rules & RULE_BIT(rule))
            words[(*count)++] = memory_string(rule_names[rule]);
    return words;
}

static struct document_program *program_of(const struct shape *shape)
{
    char *texts[SHAPE_PARTS];
    for (int part = 0; part < SHAPE_PARTS; part++)
        texts[part] = memory_string(*shape->parts[part] ? shape->parts[part] : NULL);
    const struct document_program program = { texts[SHAPE_HYDROGEN], texts[SHAPE_OXYGEN],
                                              texts[SHAPE_SETUP], texts[SHAPE_BOND],
                                              texts[SHAPE_BOND_ALL] };
    return memory_copy(&program, sizeof program);
}

static void write_settings(struct document *document, const struct scenario *scenario)
{
    const bool external = strcmp(scenario->strategy, STRATEGY_EXTERNAL) == 0;
    document->version = number_text(external && !scenario->version_1_steps ? 2 : 1);
    document->name = memory_string(scenario->name);
    document->chapter = memory_string(scenario->chapter);
    document->description = memory_string(scenario->description);
    const struct embedded *file = scenario->bundled_file;
    document->strategy = file ? memory_checked(strndup(file->name, strcspn(file->name, ".")))
                              : memory_string(scenario->strategy);
    if (external && shape_is_given(&scenario->shape))
        document->program = program_of(&scenario->shape);
    document->compare = memory_string(scenario->compare);
    document->seed = number_text(scenario->seed);
    document->wakeup = memory_string(wakeup_names[scenario->wakeup]);
    document->spurious = flag_text(scenario->spurious);
    if (scenario->limit != NO_LIMIT)
        document->limit = number_text(scenario->limit);
    if (scenario->require)
        document->require = rule_words(scenario->require, &document->require_count);

    const struct document_delays delays = {
        .arrival = time_text(scenario->delays.arrival),
        .step = time_text(scenario->delays.step),
        .bond = time_text(scenario->delays.bond),
        .jitter = time_text(scenario->delays.jitter),
    };
    document->delays = memory_copy(&delays, sizeof delays);
}

static void write_label(struct document *document, const char *key, const char *label)
{
    if (!label)
        return;
    if (!document->labels)
        document->labels = memory_new(MAX_ELEMENTS + 1, sizeof *document->labels);
    document->labels[document->labels_count++] =
        (struct document_pair){ memory_string(key), memory_string(label) };
}

static void write_molecule(struct document *document, const struct scenario *scenario)
{
    const struct molecule *molecule = &scenario->molecule;
    document->molecule = new_words(MAX_COMPOSITIONS);
    for (int group = 0; group < molecule->compositions; group++)
        document->molecule[document->molecule_count++] =
            memory_string(molecule_formula(molecule, group, FORMULA_PLAIN).text);

    for (int element = 0; element < molecule->elements; element++)
        write_label(document, molecule->symbol[element], scenario->labels[element]);
    write_label(document, "group", scenario->group_label);

    if (scenario->leader_action) {
        const int element = scenario->leader_element;
        const struct document_leader leader = {
            .action = memory_string(scenario->leader_action),
            .element = memory_string(element == NO_ELEMENT ? "any" : molecule->symbol[element]),
        };
        document->leader = memory_copy(&leader, sizeof leader);
    }
}

static char *atoms_text(const struct atoms *atoms, const struct molecule *molecule)
{
    char *text = memory_new(atoms->count + 1, SYMBOL_SIZE);
    char *end = text;
    for (size_t i = 0; i < atoms->count; i++) {
        if (i && i % ATOMS_A_WORD == 0)
            *end++ = ' ';
        end = stpcpy(end, molecule->symbol[atoms->elements[i]]);
    }
    return text;
}

static void write_arrivals(struct document *document, const struct scenario *scenario)
{
    document->arrivals = memory_new(scenario->batch_count, sizeof *document->arrivals);
    for (size_t i = 0; i < scenario->batch_count; i++) {
        const struct batch *batch = &scenario->batches[i];
        if (!batch->atoms.count)
            continue;
        struct document_batch *entry = &document->arrivals[document->arrivals_count++];
        entry->atoms = new_words(1);
        entry->atoms[entry->atoms_count++] = atoms_text(&batch->atoms, &scenario->molecule);
        if (batch->repeat == REPEAT_FOREVER)
            entry->repeat = memory_string(REPEAT_FOREVER_WORD);
        else if (batch->repeat != 1)
            entry->repeat = number_text(batch->repeat);
        entry->shuffle = flag_text(batch->shuffle);
        entry->after = batch->after == USUAL_GAP ? NULL : time_text(batch->after);
        entry->note = memory_string(batch->note);
        entry->pause = flag_text(batch->pause);
    }
}

static void write_notes(struct document *document, const struct scenario *scenario)
{
    if (scenario->note_count)
        document->notes = memory_new(scenario->note_count, sizeof *document->notes);
    for (size_t i = 0; i < scenario->note_count; i++) {
        const struct timed_note *note = &scenario->notes[i];
        document->notes[document->notes_count++] = (struct document_note){
            .when = memory_string(moment_format(&note->when, &scenario->molecule).text),
            .note = memory_string(note->text),
            .pause = flag_text(note->pause),
        };
        question_write(&note->question, &document->notes[i]);
    }
}

static void write_goal(struct document *document, const struct scenario *scenario)
{
    if (!scenario->goal)
        return;
    document->goal = memory_string(rule_names[goal_rule(scenario)]);
    if (scenario->hint_count)
        document->hints = new_words(scenario->hint_count);
    for (size_t i = 0; i < scenario->hint_count; i++)
        document->hints[document->hints_count++] = memory_string(scenario->hints[i]);
}

static void write_expect(struct document *document, const struct scenario *scenario)
{
    const struct expectation *expect = &scenario->expect;
    if (!expect->given)
        return;
    struct document_expect *out = document->expect = memory_new(1, sizeof *out);
    if (expect->has_molecules)
        out->molecules = number_text(expect->molecules);
    if (expect->has_broken)
        out->broken = rule_words(expect->broken, &out->broken_count);
    if (!expect->has_leftover)
        return;
    out->leftover = memory_new(MAX_ELEMENTS, sizeof *out->leftover);
    for (int element = 0; element < scenario->molecule.elements; element++)
        if (expect->leftover[element])
            out->leftover[out->leftover_count++] = (struct document_pair){
                .key = memory_string(scenario->molecule.symbol[element]),
                .value = number_text(expect->leftover[element]),
            };
}

static char *format(const struct scenario *scenario, const struct schedule_text *taken,
                    size_t *size)
{
    struct document *document = memory_new(1, sizeof *document);
    write_settings(document, scenario);
    write_molecule(document, scenario);
    write_arrivals(document, scenario);
    write_notes(document, scenario);
    /* A scenario with a schedule is a run to replay, and no longer a challenge. */
    if (!taken->moves && !scenario->schedule_length)
        write_goal(document, scenario);
    write_expect(document, scenario);
    char *head = shorthand_emit(document, size);
    document_free(document);

    struct schedule_text file = schedule_text_after(head, *size, taken);
    for (size_t i = 0; i < scenario->schedule_length; i++)
        schedule_text_add(&file, &scenario->molecule, &scenario->schedule[i]);
    schedule_text_end(&file);
    *size = file.size;
    return file.text;
}

char *scenario_format(const struct scenario *scenario, size_t *size)
{
    return format(scenario, &(struct schedule_text){ 0 }, size);
}

bool scenario_save(const struct scenario *scenario, const char *path, enum file_mode mode,
                   struct error *error)
{
    return scenario_save_after(scenario, &(struct schedule_text){ 0 }, path, mode, error);
}

bool scenario_save_after(const struct scenario *scenario, const struct schedule_text *taken,
                         const char *path, enum file_mode mode, struct error *error)
{
    size_t size = 0;
    char *text = format(scenario, taken, &size);
    const bool saved =
        size <= MAX_SCENARIO_SIZE
            ? file_write(path, text, size, mode, error)
            : error_set(error, "cannot write %s: it would pass the limit of %d MiB a scenario",
                        path, SCENARIO_MIB);
    free(text);
    return saved;
}
