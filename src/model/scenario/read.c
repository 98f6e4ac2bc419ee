#include "model/scenario/read.h"

#include <stdlib.h>
#include <string.h>

#include "base/duration.h"
#include "base/memory.h"
#include "base/number.h"
#include "model/scenario/goal.h"
#include "model/scenario/lessons.h"
#include "model/scenario/scalar.h"
#include "model/scenario/values.h"

/* Parses a scalar, if it is there, and puts its position on the error. */
#define READ(reader, parse, scalar, ...)                                                           \
    (!(scalar) || parse(scalar_text(scalar), __VA_ARGS__, (reader)->error) ||                      \
     scalar_error(scalar, 0, (reader)->error))

/* Sets the error, with the scalar's position, and is false. */
#define REFUSE(reader, scalar, ...)                                                                \
    (error_set((reader)->error, __VA_ARGS__) || scalar_error(scalar, 0, (reader)->error))

/* NULL if it is absent or blank. */
static char *copy_text(const char *scalar)
{
    return scalar && *scalar_text(scalar) ? memory_string(scalar_text(scalar)) : NULL;
}

/* The versions differ only in the steps that a schedule names in a user's file. */
static bool has_version(const struct document *document, const char *whole, const char *decimal)
{
    const char *text = document->version ? scalar_text(document->version) : "1";
    return value_is(text, whole) || value_is(text, decimal);
}

static bool read_version(const struct document_reader *reader)
{
    const struct document *document = reader->document;
    return has_version(document, "1", "1.0") || has_version(document, "2", "2.0") ||
           REFUSE(reader, document->version,
                  "unknown version \"%.20s\"; this program reads versions 1 and 2",
                  scalar_text(document->version));
}

static bool read_molecule(const struct document_reader *reader)
{
    const struct document *document = reader->document;
    struct molecule *molecule = &reader->scenario->molecule;
    if (document->molecule_count == 1)
        return molecule_parse(molecule, scalar_text(document->molecule[0]), reader->error) ||
               scalar_error(document->molecule[0], 0, reader->error);
    if (document->molecule_count)
        *molecule = (struct molecule){ 0 };
    for (size_t i = 0; i < document->molecule_count; i++)
        if (!molecule_add(molecule, scalar_text(document->molecule[i]), reader->error))
            return scalar_error(document->molecule[i], 0, reader->error);
    return true;
}

static bool read_rules(const struct document_reader *reader, char *const *scalars, size_t count,
                       rule_set *rules)
{
    size_t offset = 0;
    for (size_t i = 0; i < count; i++)
        if (!value_rules(scalar_text(scalars[i]), rules, &offset, reader->error))
            return scalar_error(scalars[i], offset, reader->error);
    return true;
}

static bool read_shape(const struct document_reader *reader)
{
    const struct document_program *program = reader->document->program;
    if (!program)
        return true;
    const char *const scalars[SHAPE_PARTS] = { program->hydrogen, program->oxygen, program->setup,
                                               program->bond, program->bond_all };
    for (enum shape_part part = 0; part < SHAPE_PARTS; part++)
        if (scalars[part] &&
            !shape_set(&reader->scenario->shape, part, scalar_text(scalars[part]), reader->error))
            return scalar_error(scalars[part], 0, reader->error);
    return true;
}

static bool read_settings(const struct document_reader *reader)
{
    const struct document *document = reader->document;
    struct scenario *scenario = reader->scenario;
    scenario->name = scalar_copy_line(document->name);
    scenario->chapter = scalar_copy_line(document->chapter);
    scenario->description = copy_text(document->description);

    const struct embedded *file =
        document->strategy ? lesson_file(scalar_text(document->strategy)) : NULL;
    const char *strategy = file ? STRATEGY_EXTERNAL : scenario->strategy;
    if (!file && !READ(reader, value_strategy, document->strategy, reader->strategies, &strategy))
        return false;
    scenario_set_strategy(scenario, strategy);
    scenario->bundled_file = file;
    return read_shape(reader) && READ(reader, value_seed, document->seed, &scenario->seed) &&
           READ(reader, value_wakeup, document->wakeup, &scenario->wakeup) &&
           READ(reader, value_flag, document->spurious, &scenario->spurious) &&
           READ(reader, value_limit, document->limit, &scenario->limit) &&
           read_rules(reader, document->require, document->require_count, &scenario->require);
}

/* With another molecule it is dropped, since the second strategy may not be able to build that. */
static bool read_compare(const struct document_reader *reader, bool other_molecule)
{
    const char *scalar = reader->document->compare, *name = NULL;
    if (!scalar)
        return true;
    const char *text = scalar_text(scalar);
    if (value_is_path(text) || value_is(text, STRATEGY_EXTERNAL))
        return REFUSE(reader, scalar,
                      "\"compare\" takes a built-in strategy; a scenario never runs outside code, "
                      "so give a file with --compare FILE.c");
    if (!READ(reader, value_strategy, scalar, reader->strategies, &name))
        return false;
    if (strcmp(name, reader->scenario->strategy) == 0)
        return REFUSE(reader, scalar, "\"compare\" needs a second strategy; %s is the first", name);
    reader->scenario->compare = other_molecule ? NULL : memory_string(name);
    return true;
}

static bool read_delays(const struct document_reader *reader)
{
    const struct document_delays *given = reader->document->delays;
    struct delays *delays = &reader->scenario->delays;
    return !given || (READ(reader, duration_parse, given->arrival, &delays->arrival) &&
                      READ(reader, duration_parse, given->step, &delays->step) &&
                      READ(reader, duration_parse, given->bond, &delays->bond) &&
                      READ(reader, duration_parse, given->jitter, &delays->jitter));
}

/* With `other_molecule`, here and below, what names a missing element is dropped. */
static bool read_labels(const struct document_reader *reader, bool other_molecule)
{
    struct scenario *scenario = reader->scenario;
    for (size_t i = 0; i < reader->document->labels_count; i++) {
        const struct document_pair *pair = &reader->document->labels[i];
        const char *key = scalar_text(pair->key);
        if (!pair->value && !*key)
            continue;
        if (!pair->value)
            return REFUSE(reader, pair->key, "\"labels\" takes keys, as in {H: hydrogen}");

        char **label = &scenario->group_label;
        if (!value_is(key, "group")) {
            const int element = molecule_find(&scenario->molecule, key, reader->error);
            if (element < 0 && other_molecule)
                continue;
            if (element < 0) {
                error_prefix(reader->error, "a label is for \"group\" or an element: ");
                return scalar_error(pair->key, 0, reader->error);
            }
            label = &scenario->labels[element];
        }
        if (*label)
            return REFUSE(reader, pair->key, "duplicate key in \"labels\"");
        *label = scalar_copy_line(pair->value);
    }
    return true;
}

static bool parse_leader(const char *text, const struct molecule *molecule, int *leader,
                         struct error *error)
{
    if (value_is(text, "any"))
        return true;
    const int element = molecule_find(molecule, text, error);
    if (element < 0)
        return error_prefix(error, "the leader is \"any\" or an element: ");
    for (int group = 0; group < molecule->compositions; group++)
        if (!molecule->need[group][element])
            return error_set(error, "the group %s has no %s to lead it",
                             molecule_formula(molecule, group, FORMULA_PLAIN).text,
                             molecule->symbol[element]);
    *leader = element;
    return true;
}

static bool read_leader(const struct document_reader *reader, bool other_molecule)
{
    const struct document_leader *leader = reader->document->leader;
    struct scenario *scenario = reader->scenario;
    if (!leader)
        return true;
    if (!READ(reader, parse_leader, leader->element, &scenario->molecule,
              &scenario->leader_element))
        return other_molecule;
    scenario->leader_action = scalar_copy_line(leader->action);
    if (!scenario->leader_action)
        scenario->leader_action = memory_string("lead");
    return true;
}

/* Appends to `atoms`, which has room for `capacity`. */
static bool read_atoms(const struct document_reader *reader, const char *scalar,
                       struct atoms *atoms, size_t *capacity)
{
    struct atoms more;
    size_t offset = 0;
    if (!atoms_parse(&more, &reader->scenario->molecule, scalar_text(scalar), &offset,
                     reader->error))
        return scalar_error(scalar, offset, reader->error);
    atoms->elements = memory_reserve(atoms->elements, capacity, atoms->count + more.count + 1, 1);
    memcpy(atoms->elements + atoms->count, more.elements, more.count);
    atoms->count += more.count;
    free(more.elements);
    return true;
}

/* A note's own `pause` overrules the scenario's. */
static bool read_pause(const struct document_reader *reader, const char *own, bool has_note,
                       bool *pause)
{
    bool usual = false;
    if (!READ(reader, value_flag, reader->document->pause, &usual))
        return false;
    *pause = usual && has_note;
    return READ(reader, value_flag, own, pause);
}

static bool read_batch_keys(const struct document_reader *reader,
                            const struct document_batch *entry, struct batch *batch)
{
    *batch = (struct batch){ .repeat = 1, .after = USUAL_GAP };
    if (!READ(reader, value_repeat, entry->repeat, &batch->repeat) ||
        !READ(reader, value_flag, entry->shuffle, &batch->shuffle) ||
        !READ(reader, duration_parse, entry->after, &batch->after) ||
        !read_pause(reader, entry->pause, entry->note && *scalar_text(entry->note), &batch->pause))
        return false;
    batch->note = copy_text(entry->note);
    return true;
}

static bool only_atoms(const struct batch *batch)
{
    return batch->repeat == 1 && !batch->shuffle && batch->after == USUAL_GAP && !batch->note &&
           !batch->pause;
}

/* Neighbours that are only atoms share a batch, so that [H, H, O] loads exactly as HHO does. */
static bool read_arrivals(const struct document_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    size_t batch_capacity = 0;
    size_t atom_capacity = 0;
    struct batch *last = NULL;
    for (size_t i = 0; i < reader->document->arrivals_count; i++) {
        const struct document_batch *entry = &reader->document->arrivals[i];
        if (last && last->repeat == REPEAT_FOREVER)
            return REFUSE(reader, entry->atoms[0],
                          "these atoms would never arrive: the entry before them repeats forever");
        struct batch batch;
        if (!read_batch_keys(reader, entry, &batch))
            return false;
        if (only_atoms(&batch) && entry->atoms_count == 1 && !*scalar_text(entry->atoms[0]))
            continue;
        if (!last || !only_atoms(last) || !only_atoms(&batch)) {
            scenario->batches = memory_reserve(scenario->batches, &batch_capacity,
                                               scenario->batch_count + 1, sizeof batch);
            last = &scenario->batches[scenario->batch_count++];
            *last = batch;
            atom_capacity = 0;
        }
        for (size_t j = 0; j < entry->atoms_count; j++)
            if (!read_atoms(reader, entry->atoms[j], &last->atoms, &atom_capacity))
                return false;
        if (!last->atoms.count)
            return REFUSE(reader, entry->atoms[0], "this entry has no atoms");
    }
    return true;
}

static bool read_schedule(const struct document_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    size_t capacity = 0;
    for (size_t i = 0; i < reader->document->schedule_count; i++) {
        const char *scalar = reader->document->schedule[i];
        const char *text = scalar_text(scalar);
        struct word_iterator words = { .text = text };
        struct move move;
        /* One move may have spaces in it, as in "H1 > H3" or "H1 @ 1.5 s". */
        const bool single =
            strchr(text, ' ') && move_parse(&move, &scenario->molecule, text, reader->error);
        while (word_iterator_next(&words)) {
            if (!single && !move_parse(&move, &scenario->molecule, words.word, reader->error))
                return scalar_error(scalar, words.start, reader->error);
            scenario->schedule = memory_reserve(scenario->schedule, &capacity,
                                                scenario->schedule_length + 1, sizeof move);
            scenario->schedule[scenario->schedule_length++] = move;
            scenario->version_1_steps = has_version(reader->document, "1", "1.0");
            if (single)
                break;
        }
    }
    return true;
}

static bool read_notes(const struct document_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    scenario->notes = memory_new(reader->document->notes_count, sizeof *scenario->notes);
    for (size_t i = 0; i < reader->document->notes_count; i++) {
        const struct document_note *entry = &reader->document->notes[i];
        struct timed_note *note = &scenario->notes[scenario->note_count++];
        note->text = copy_text(entry->note);
        if (!note->text)
            return REFUSE(reader, entry->note, "this note is empty");
        if (!READ(reader, moment_parse, entry->when, &scenario->molecule, &note->when) ||
            !read_pause(reader, entry->pause, true, &note->pause) ||
            !question_read(&note->question, entry, reader->error))
            return false;
        note->pause |= note->question.ask != NULL;
    }
    return true;
}

/* A pair is an element and its count or, with no value, a string of atoms. */
static bool read_leftover(const struct document_reader *reader, const struct document_pair *pair,
                          bool *counted)
{
    uint64_t *leftover = reader->scenario->expect.leftover;
    const char *key = scalar_text(pair->key);
    if (pair->value) {
        const int element = molecule_find(&reader->scenario->molecule, key, reader->error);
        if (element < 0)
            return scalar_error(pair->key, 0, reader->error);
        if (counted[element] || leftover[element])
            return REFUSE(reader, pair->key, "duplicate key in \"leftover\"");
        counted[element] = true;
        return READ(reader, number_parse, pair->value, 0, INT64_MAX, &leftover[element]);
    }
    if (value_is(key, "none"))
        return true;
    if (value_is(key, "0"))
        return REFUSE(reader, pair->key,
                      "\"leftover\" lists atoms: write none, or the letter O for one oxygen");

    struct atoms atoms = { 0 };
    size_t capacity = 0;
    if (!read_atoms(reader, pair->key, &atoms, &capacity))
        return false;
    for (size_t i = 0; i < atoms.count; i++)
        leftover[atoms.elements[i]]++;
    free(atoms.elements);
    return true;
}

static bool read_expect(const struct document_reader *reader)
{
    const struct document_expect *given = reader->document->expect;
    struct expectation *expect = &reader->scenario->expect;
    if (!given)
        return true;
    expect->has_molecules = given->molecules;
    expect->has_leftover = given->leftover_count;
    expect->has_broken = given->broken_count;
    /* An empty `expect` would match every run, and so pass a broken one. */
    expect->given = expect->has_molecules || expect->has_leftover || expect->has_broken;

    bool counted[MAX_ELEMENTS] = { false };
    for (size_t i = 0; i < given->leftover_count; i++)
        if (!read_leftover(reader, &given->leftover[i], counted))
            return false;
    for (size_t i = 0; i < given->broken_count; i++) {
        if (!read_rules(reader, &given->broken[i], 1, &expect->broken))
            return false;
        const rule_set advisory =
            expect->broken & ~(RULES_ALWAYS_REQUIRED | reader->scenario->require);
        if (advisory)
            return REFUSE(reader, given->broken[i],
                          "\"broken\" lists required rules; add %s to \"require\"",
                          rule_names[__builtin_ctz(advisory)]);
    }
    return READ(reader, number_parse, given->molecules, 0, INT64_MAX, &expect->molecules);
}

static bool read_goal(const struct document_reader *reader)
{
    const struct document *document = reader->document;
    struct scenario *scenario = reader->scenario;
    if (!document->goal)
        return !document->hints_count ||
               REFUSE(reader, document->hints[0], "\"hints\" are for a challenge; give a \"goal\"");
    if (!READ(reader, goal_parse, document->goal, &scenario->goal))
        return false;
    if (document->schedule_count || document->compare)
        return REFUSE(reader, document->goal,
                      "in a challenge the user schedules one strategy, so it has no \"%s\"",
                      document->compare ? "compare" : "schedule");
    if (!reader->arrivals_replaced && !goal_lineup(scenario).count)
        return REFUSE(reader, document->goal, "a challenge needs from 1 to %d arrivals",
                      MOST_CHALLENGE_ATOMS);
    scenario->require |= scenario->goal;
    scenario->hints = (char **)memory_new(document->hints_count, sizeof(char *));
    for (size_t i = 0; i < document->hints_count; i++)
        if (!(scenario->hints[scenario->hint_count++] = scalar_copy_line(document->hints[i])))
            return REFUSE(reader, document->hints[i], "this hint is empty");
    return true;
}

bool read_scenario(const struct document_reader *reader)
{
    struct scenario *scenario = reader->scenario;
    if (!read_version(reader) || !read_molecule(reader))
        return false;
    const bool other_molecule =
        reader->molecule && !molecule_same(reader->molecule, &scenario->molecule);
    if (other_molecule)
        scenario->molecule = *reader->molecule;

    if (!read_settings(reader) || !read_compare(reader, other_molecule) || !read_delays(reader) ||
        !read_labels(reader, other_molecule) || !read_leader(reader, other_molecule))
        return false;
    if (!reader->document->arrivals_count && !reader->arrivals_replaced)
        return error_set(reader->error, "1:1: a scenario needs arrivals, such as \"arrivals: "
                                        "HHO\", or \"arrivals: []\" for a sandbox");
    if (!other_molecule)
        return read_arrivals(reader) && read_schedule(reader) && read_notes(reader) &&
               read_goal(reader) && read_expect(reader);

    const bool good = (reader->arrivals_replaced || read_arrivals(reader)) && read_goal(reader);
    scenario_forget_run(scenario);
    return good;
}
