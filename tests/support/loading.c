#include "support/loading.h"

#include <string.h>

#include "model/scenario/arrival_cursor.h"

const char *const loading_strategies[] = { "barrier", "no-gates", NULL };

struct scenario *loading_parse(const char *text, const struct overrides *overrides)
{
    struct error error;
    struct scenario *scenario =
        scenario_parse("s.yaml", text, strlen(text), overrides, loading_strategies, &error);
    if (!scenario)
        test_fail("%.200s\nwas refused: %s", text, error.text);
    return scenario;
}

void loading_refuse(const char *text, const struct overrides *overrides, const char *start,
                    const char *part)
{
    struct error error;
    if (scenario_parse("s.yaml", text, strlen(text), overrides, loading_strategies, &error))
        test_fail("%.200s\nwas accepted", text);
    if (strncmp(error.text, start, strlen(start)) != 0)
        test_fail("%.200s\ngave: %s\nwhich does not begin %s", text, error.text, start);
    assert_error_has(&error, part);
}

void assert_error_has(const struct error *error, const char *part)
{
    assert_int_equal(error->kind, ERROR_INPUT);
    if (!strstr(error->text, part))
        test_fail("%s\nlacks: %s", error->text, part);
}

static void assert_same_text(const char *a, const char *b)
{
    assert_string_equal(a ? a : "(absent)", b ? b : "(absent)");
}

static void assert_same_words(const struct scenario *a, const struct scenario *b)
{
    assert_same_text(a->name, b->name);
    assert_same_text(a->description, b->description);
    assert_same_text(a->chapter, b->chapter);
    assert_same_text(a->group_label, b->group_label);
    assert_same_text(a->leader_action, b->leader_action);
    assert_same_text(a->strategy, b->strategy);
    assert_same_text(a->compare, b->compare);
    for (size_t i = 0; i < SHAPE_PARTS; i++)
        assert_string_equal(a->shape.parts[i], b->shape.parts[i]);
    assert_int_equal(a->hint_count, b->hint_count);
    for (size_t i = 0; i < a->hint_count; i++)
        assert_same_text(a->hints[i], b->hints[i]);
    for (size_t i = 0; i < MAX_ELEMENTS; i++)
        assert_same_text(a->labels[i], b->labels[i]);
}

static void assert_same_question(const struct question *a, const struct question *b)
{
    assert_same_text(a->ask, b->ask);
    assert_true(a->choice_count == b->choice_count && a->answer == b->answer);
    for (int i = 0; i < a->choice_count; i++)
        assert_same_text(a->choices[i], b->choices[i]);
}

static void assert_same_lists(const struct scenario *a, const struct scenario *b)
{
    assert_int_equal(a->batch_count, b->batch_count);
    for (size_t i = 0; i < a->batch_count; i++) {
        const struct batch *x = &a->batches[i];
        const struct batch *y = &b->batches[i];
        assert_int_equal(x->atoms.count, y->atoms.count);
        assert_memory_equal(x->atoms.elements, y->atoms.elements, x->atoms.count);
        assert_true(x->repeat == y->repeat && x->shuffle == y->shuffle);
        assert_true(x->after == y->after && x->pause == y->pause);
        assert_same_text(x->note, y->note);
    }
    assert_int_equal(a->note_count, b->note_count);
    for (size_t i = 0; i < a->note_count; i++) {
        const struct timed_note *x = &a->notes[i];
        const struct timed_note *y = &b->notes[i];
        assert_true(x->when.kind == y->when.kind && x->when.step == y->when.step);
        assert_true(x->when.event == y->when.event && x->when.op == y->when.op);
        assert_true(actor_same(x->when.atom, y->when.atom) && x->pause == y->pause);
        assert_same_text(x->text, y->text);
        assert_same_question(&x->question, &y->question);
    }
    assert_int_equal(a->schedule_length, b->schedule_length);
    for (size_t i = 0; i < a->schedule_length; i++)
        assert_string_equal(move_format(&a->molecule, &a->schedule[i]).text,
                            move_format(&b->molecule, &b->schedule[i]).text);
}

void assert_scenarios_equal(const struct scenario *a, const struct scenario *b)
{
    assert_true(molecule_same(&a->molecule, &b->molecule));
    assert_same_words(a, b);
    assert_same_lists(a, b);
    assert_int_equal(a->leader_element, b->leader_element);
    assert_true(a->seed == b->seed && a->wakeup == b->wakeup && a->spurious == b->spurious);
    assert_true(a->limit == b->limit && a->require == b->require && a->goal == b->goal);
    assert_memory_equal(&a->delays, &b->delays, sizeof a->delays);

    const struct expectation *x = &a->expect;
    const struct expectation *y = &b->expect;
    assert_true(x->given == y->given && x->has_molecules == y->has_molecules);
    assert_true(x->has_leftover == y->has_leftover && x->has_broken == y->has_broken);
    assert_true(x->molecules == y->molecules && x->broken == y->broken);
    assert_memory_equal(x->leftover, y->leftover, sizeof x->leftover);
}

struct spelling loading_arrivals(const struct scenario *scenario, size_t most)
{
    struct spelling spelling = { "" };
    assert_true(most < sizeof spelling.text / SYMBOL_SIZE);
    char *end = spelling.text;
    struct arrival_cursor cursor = arrival_cursor_start(scenario);
    struct arrival arrival;
    for (size_t i = 0; i < most && arrival_cursor_next(&cursor, &arrival); i++)
        end = stpcpy(end, scenario->molecule.symbol[arrival.element]);
    return spelling;
}
