/* The scene against the machine's own threads, under every strategy and seeded schedules. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/machine/machine.h"
#include "engine/machine/pthreads.h"
#include "strategies/catalog.h"
#include "ui/scene/scene.h"

enum { ARRIVALS = 14, MOST_STEPS = 5000 };

struct trial {
    struct machine *machine;
    struct scene *scene;
    struct scene *twin; /* sees the same events, and is replaced by its copy at every step */
    uint64_t seed, draws, step;
    int arrivals;
};

static void emit(void *context, const struct event *event)
{
    struct trial *trial = context;
    struct event stamped = *event;
    stamped.step = trial->step;
    scene_apply(trial->scene, &stamped);
    scene_apply(trial->twin, &stamped);
}

static void ignore_change(void *context, struct thread *thread)
{
    (void)context;
    (void)thread;
}

static size_t draw(struct trial *trial, size_t choices)
{
    return random_draw(trial->seed, DRAW_TEST, trial->draws++) % choices;
}

/* False once nothing can move. */
static bool take_random_step(struct trial *trial)
{
    struct machine *machine = trial->machine;
    struct thread *ready[2 * ARRIVALS];
    size_t count = 0;
    for (int slot = 0; slot < machine->threads.used; slot++)
        if (machine->threads.slots[slot] && machine->threads.slots[slot]->state == THREAD_READY)
            ready[count++] = machine->threads.slots[slot];

    size_t choices = count + (trial->arrivals < ARRIVALS && !machine->setting_up);
    if (!choices)
        return false;
    size_t choice = draw(trial, choices);
    trial->step++;
    if (choice == count) {
        trial->arrivals++;
        size_t elements = (size_t)scene_molecule(trial->scene)->elements;
        return machine_arrive(machine, (int)draw(trial, elements));
    }
    const struct wait_queue *queue = machine_choices(machine, ready[choice]);
    return machine_step(machine, ready[choice],
                        queue ? queue->members[draw(trial, queue->count)] : NULL);
}

static size_t atoms_on_scene(const struct scene *scene)
{
    size_t count = 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        for (int place = 0; place < PLACE_COUNT; place++)
            count += scene_atoms(scene, element, (enum atom_place)place, NULL, 0);
    return count;
}

static void check_threads(const struct trial *trial)
{
    size_t atoms = 0;
    for (int slot = 0; slot < trial->machine->threads.used; slot++) {
        const struct thread *real = trial->machine->threads.slots[slot];
        if (!real || real->kind != THREAD_ATOM)
            continue;
        atoms++;
        const struct scene_thread *shown = scene_thread(trial->scene, real->actor);
        assert_non_null(shown);
        assert_int_equal(shown->asleep, real->state == THREAD_ASLEEP);
        assert_int_equal(shown->left, real->state == THREAD_GONE);
        assert_int_equal(shown->op, real->host.call.op);
        assert_int_equal(shown->line, real->host.call.line);
        assert_int_equal(shown->place == PLACE_BONDING, real->bond == BONDING);
        assert_int_equal(shown->place == PLACE_BONDED, real->bond == BONDED);
        assert_string_equal(scene_explain(trial->scene, real->actor).text,
                            scene_explain(trial->twin, real->actor).text);
    }
    assert_int_equal(atoms_on_scene(trial->scene), atoms);
}

static void check_parts(const struct scene *scene)
{
    for (int i = 0; i < scene_part_count(scene); i++) {
        const struct scene_part *part = scene_part(scene, i);
        if (part->role == PART_LOCK)
            assert_int_equal(scene_holders(scene, i, NULL, 0), part->value == 0);
        else if (part->role == PART_GATE)
            assert_true((int)scene_holders(scene, i, NULL, 0) + part->value <= part->size);
        else if (part->role == PART_QUEUE)
            assert_true((int)scene_atoms(scene, part->element, PLACE_WAITING, NULL, 0) >=
                        part->value);
    }
}

/* A cancelled thread waits for nothing. */
static void check_emptied(const struct scene *scene)
{
    assert_int_equal(atoms_on_scene(scene), 0);
    for (int i = 0; i < scene_part_count(scene); i++) {
        const struct scene_part *part = scene_part(scene, i);
        assert_int_equal(scene_sleepers(scene, i, NULL, 0), 0);
        if (part->role == PART_BARRIER)
            assert_int_equal(part->value, 0);
    }
}

static void check_lines(const struct trial *trial, uint64_t first)
{
    assert_true(scene_line_count(trial->scene) > first);
    for (uint64_t i = first; i < scene_line_count(trial->scene); i++) {
        const struct scene_line *line = scene_line(trial->scene, i);
        assert_int_equal(line->step, trial->step);
        assert_int_equal(line->text[strlen(line->text) - 1], '.');
        assert_string_equal(line->text, scene_line(trial->twin, i)->text);
    }
}

static void run_trial(const struct program *program, const char *formula, uint64_t seed)
{
    struct problem problem = { .leader_element = NO_ELEMENT };
    struct error error;
    assert_true(molecule_parse(&problem.molecule, formula, &error));
    const struct rules_config rules = { .molecule = problem.molecule,
                                        .leader_element = NO_ELEMENT,
                                        .checked = RULES_ALL,
                                        .required = RULES_ALWAYS_REQUIRED };
    struct scene_words words = { .group = "molecule" };
    for (int element = 0; element < problem.molecule.elements; element++)
        words.element[element] = element_name(problem.molecule.symbol[element]);

    struct trial trial = { .scene = scene_new(&rules, &words), .seed = seed };
    trial.twin = scene_copy(trial.scene);
    const struct machine_config config = { .program = program,
                                           .problem = &problem,
                                           .water = memory_new(1, program->size),
                                           .contexts = pthreads_new(program, true),
                                           .sink = { emit, &trial },
                                           .changed = ignore_change };
    trial.machine = machine_new(&config);
    assert_true(machine_set_up(trial.machine));

    for (uint64_t told = scene_line_count(trial.scene); take_random_step(&trial);
         told = scene_line_count(trial.scene)) {
        assert_true(trial.step < MOST_STEPS);
        check_threads(&trial);
        check_parts(trial.scene);
        check_lines(&trial, told);
        struct scene *copy = scene_copy(trial.twin);
        scene_free(trial.twin);
        trial.twin = copy;
    }
    assert_int_equal(trial.arrivals, ARRIVALS);
    machine_cancel_all(trial.machine);
    check_emptied(trial.scene);

    machine_free(trial.machine);
    pthreads_free(config.contexts);
    free(config.water);
    scene_free(trial.scene);
    scene_free(trial.twin);
}

static void the_scene_shows_and_tells_every_step_as_it_was(void **state)
{
    (void)state;
    static const char *const formulas[] = { "H2O", "CO2", "NaCl", "CH2O" };
    for (size_t i = 0; catalog_at(i); i++)
        for (size_t formula = 0; formula < ARRAY_LEN(formulas); formula++)
            run_trial(catalog_at(i)->program, formulas[formula], i * ARRAY_LEN(formulas) + formula);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_scene_shows_and_tells_every_step_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
