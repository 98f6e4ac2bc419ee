/* The scene, from written-out events: where threads are, and the words for it. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "ui/scene/scene.h"

enum { H, O };
enum { H_GATE, O_GATE, BARRIER, LOCK, CHANGED, TICKETS };

static const struct actor nobody = { .element = NO_ELEMENT };
static const char *const part_names[] = { "gate[H]", "gate[O]", "gathered",
                                          "lock",    "changed", "tickets[H]" };

struct play {
    struct scene *scene;
    uint64_t step;
    uint16_t slots;
    uint32_t arrived[MAX_ELEMENTS];
};

/* An event of the step in hand. A step takes a millisecond, and a part has a source line. */
static void emit(struct play *play, struct event event)
{
    event.step = play->step;
    event.micros = (int64_t)play->step * 1000;
    if (event.op && event.part != NO_PART) {
        event.text = part_names[event.part];
        event.line = 10 + event.part;
    }
    scene_apply(play->scene, &event);
}

static void own(struct play *play, enum event_kind kind, struct actor who, enum op op, int part)
{
    emit(play, (struct event){ .kind = kind, .op = op, .part = part, .thread = who, .atom = who });
}

static void step(struct play *play, enum event_kind kind, struct actor who, enum op op, int part)
{
    play->step++;
    own(play, kind, who, op, part);
}

static void other(struct play *play, enum event_kind kind, struct actor thread, struct actor atom)
{
    emit(play, (struct event){ .kind = kind, .part = NO_PART, .thread = thread, .atom = atom });
}

static void set(struct play *play, struct actor who, int part, int value)
{
    emit(play, (struct event){
                   .kind = EVENT_VALUE, .part = part, .value = value, .thread = who, .atom = who });
}

static void run_on(struct play *play, struct actor who)
{
    own(play, EVENT_NEXT, who, OP_YIELD, NO_PART);
}

static struct play open_play(const char *formula, struct scene_words words)
{
    struct rules_config config = { .leader_element = NO_ELEMENT,
                                   .checked = RULES_ALL,
                                   .required = RULES_ALWAYS_REQUIRED };
    struct error error;
    assert_true(molecule_parse(&config.molecule, formula, &error));
    return (struct play){ .scene = scene_new(&config, &words) };
}

static struct play open_water(void)
{
    static const struct scene_part parts[] = {
        { .role = PART_GATE, .element = H, .value = 2 },
        { .role = PART_GATE, .element = O, .value = 1 },
        { .role = PART_BARRIER, .element = NO_ELEMENT, .value = 3 },
        { .role = PART_LOCK, .element = NO_ELEMENT, .value = 1 },
        { .role = PART_CONDITION, .element = NO_ELEMENT },
        { .role = PART_TICKETS, .element = H },
    };
    struct play play =
        open_play("H2O", (struct scene_words){ { "hydrogen", "oxygen" }, "molecule", NULL, NULL });
    for (int i = 0; i < (int)ARRAY_LEN(parts); i++)
        emit(&play, (struct event){ .kind = EVENT_PART,
                                    .role = parts[i].role,
                                    .part = i,
                                    .value = parts[i].value,
                                    .text = part_names[i],
                                    .thread = nobody,
                                    .atom = { .element = (int8_t)parts[i].element } });
    return play;
}

static struct actor arrive(struct play *play, int element)
{
    struct actor atom = { ++play->arrived[element], play->slots++, (int8_t)element };
    step(play, EVENT_ARRIVE, atom, OP_NONE, NO_PART);
    return atom;
}

/* Takes or gives back a permit or the lock. */
static void call(struct play *play, struct actor who, enum op op, int part)
{
    int change = op == OP_SEM_POST || op == OP_UNLOCK ? 1 : -1;
    step(play, EVENT_CALL, who, op, part);
    set(play, who, part, scene_part(play->scene, part)->value + change);
}

static struct actor admit(struct play *play, int element)
{
    struct actor atom = arrive(play, element);
    call(play, atom, OP_SEM_WAIT, element);
    run_on(play, atom);
    return atom;
}

static void bond(struct play *play, struct actor atom)
{
    step(play, EVENT_BOND_BEGIN, atom, OP_BOND_BEGIN, NO_PART);
}

static void bond_and_leave(struct play *play, struct actor atom)
{
    bond(play, atom);
    step(play, EVENT_BOND_END, atom, OP_BOND_END, NO_PART);
    own(play, EVENT_LEAVE, atom, OP_NONE, NO_PART);
}

static const char *said(const struct play *play, uint64_t ago)
{
    return scene_line(play->scene, scene_line_count(play->scene) - 1 - ago)->text;
}

static void gate_names_the_holders_of_its_permits(void **state)
{
    (void)state;
    struct play play = open_water();
    admit(&play, H);
    admit(&play, H);
    struct actor third = arrive(&play, H);
    step(&play, EVENT_WAIT, third, OP_SEM_WAIT, H_GATE);

    assert_string_equal(said(&play, 0), "H3 waits at the H gate; H1 and H2 hold both permits.");
    assert_string_equal(scene_explain(play.scene, third).text, said(&play, 0));
    struct actor found;
    assert_int_equal(scene_atoms(play.scene, H, PLACE_ADMITTED, NULL, 0), 2);
    assert_int_equal(scene_atoms(play.scene, H, PLACE_WAITING, &found, 1), 1);
    assert_true(actor_same(found, third));
    assert_int_equal(scene_sleepers(play.scene, H_GATE, NULL, 0), 1);
    assert_int_equal(scene_threads_at(play.scene, 10 + H_GATE, NULL, 0), 1);
    assert_true(actor_same(scene_status(play.scene)->acted, third));
    assert_int_equal(scene_next_thread(play.scene, third).number, 1);
    scene_free(play.scene);
}

static void barrier_needs_an_element_only_behind_gates(void **state)
{
    (void)state;
    struct play play = open_water();
    for (int i = 0; i < 2; i++)
        step(&play, EVENT_WAIT, admit(&play, H), OP_BARRIER_WAIT, BARRIER);
    assert_string_equal(said(&play, 0),
                        "H2 waits at the barrier: 2 of 3 are there; it needs an O.");
    scene_free(play.scene);

    play = open_water();
    for (int i = 0; i < 2; i++)
        step(&play, EVENT_WAIT, arrive(&play, H), OP_BARRIER_WAIT, BARRIER);
    assert_string_equal(said(&play, 0),
                        "H2 waits at the barrier: 2 of 3 are there; any thread counts.");
    scene_free(play.scene);
}

static void a_barriers_action_reissues_the_permits(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor atoms[3];
    for (int i = 0; i < 3; i++)
        atoms[i] = admit(&play, i < 2 ? H : O);
    for (int i = 0; i < 3; i++)
        bond(&play, atoms[i]);
    step(&play, EVENT_WAIT, atoms[0], OP_BARRIER_WAIT, BARRIER);
    assert_string_equal(said(&play, 0),
                        "H1 waits at the barrier: 1 of 3 is there; it needs H2 and O1.");
    step(&play, EVENT_WAIT, atoms[1], OP_BARRIER_WAIT, BARRIER);
    step(&play, EVENT_CALL, atoms[2], OP_BARRIER_WAIT, BARRIER);
    call(&play, atoms[2], OP_SEM_POST, H_GATE);
    admit(&play, H);
    assert_string_equal(said(&play, 3),
                        "O1 is the last to reach the barrier, so it runs the action.");
    assert_string_equal(said(&play, 2), "O1 reissues an H permit from the barrier's action.");
    assert_string_equal(said(&play, 0), "H3 takes an H permit, which O1 reissued.");
    scene_free(play.scene);
}

static void a_woken_thread_can_lose_a_permit_given_back_early(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor first = admit(&play, O);
    struct actor second = arrive(&play, O);
    step(&play, EVENT_WAIT, second, OP_SEM_WAIT, O_GATE);
    bond(&play, first);
    call(&play, first, OP_SEM_POST, O_GATE);
    other(&play, EVENT_WAKE, first, second);
    run_on(&play, first);
    assert_string_equal(said(&play, 0), "O1 gives back the O permit and wakes O2.");
    assert_true(scene_thread(play.scene, second)->woken);

    admit(&play, O);
    assert_string_equal(said(&play, 0),
                        "O3 takes the O permit, which O1 gave back before its molecule was whole.");
    step(&play, EVENT_WAIT, second, OP_SEM_WAIT, O_GATE);
    assert_string_equal(said(&play, 0), "O2 wakes, but O3 took the permit first.");
    scene_free(play.scene);
}

static void a_monitor_admits_by_ticket(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor first = arrive(&play, H);
    call(&play, first, OP_LOCK, LOCK);
    step(&play, EVENT_WAIT, first, OP_COND_WAIT, CHANGED);
    set(&play, first, LOCK, 1);
    assert_int_equal(scene_holders(play.scene, LOCK, NULL, 0), 0);

    struct actor second = arrive(&play, H);
    call(&play, second, OP_LOCK, LOCK);
    set(&play, second, TICKETS, 2);
    run_on(&play, second);
    assert_string_equal(said(&play, 0), "H2 takes the lock; now tickets[H] = 2.");
    assert_int_equal(scene_thread(play.scene, second)->place, PLACE_WAITING);

    step(&play, EVENT_CALL, second, OP_SIGNAL, CHANGED);
    other(&play, EVENT_WAKE, second, first);
    own(&play, EVENT_NEXT, first, OP_RELOCK, LOCK);
    set(&play, second, TICKETS, 1);
    run_on(&play, second);
    assert_string_equal(said(&play, 0), "H2 signals \"changed\" and wakes H1; now tickets[H] = 1.");
    assert_int_equal(scene_thread(play.scene, second)->place, PLACE_ADMITTED);

    step(&play, EVENT_WAIT, first, OP_RELOCK, LOCK);
    assert_string_equal(said(&play, 0), "H1 is awake, but must wait for the lock; H2 holds it.");
    scene_free(play.scene);
}

static void an_atom_outlives_its_thread_until_a_worker_bonds_it(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor worker = { 1, play.slots++, NO_ELEMENT };
    other(&play, EVENT_START, nobody, worker);
    struct actor atom = arrive(&play, H);
    own(&play, EVENT_LEAVE, atom, OP_NONE, NO_PART);
    assert_true(scene_thread(play.scene, atom)->left);
    assert_int_equal(scene_atoms(play.scene, H, PLACE_WAITING, NULL, 0), 1);
    assert_int_equal(scene_started(play.scene, NULL, 0), 1);

    play.step++;
    other(&play, EVENT_BOND_BEGIN, worker, atom);
    assert_string_equal(said(&play, 1), "T1 releases H1; molecule 1 still needs an H and an O.");
    other(&play, EVENT_BOND_END, worker, atom);
    assert_null(scene_thread(play.scene, atom));

    play.step++;
    other(&play, EVENT_BOND_BEGIN, worker, (struct actor){ .element = O });
    assert_int_equal(scene_status(play.scene)->broken, RULE_ONCE);
    assert_non_null(scene_thread(play.scene, worker));
    scene_free(play.scene);
}

static void leftovers_are_not_a_hang(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor first = admit(&play, H);
    struct actor second = admit(&play, H);
    step(&play, EVENT_WAIT, first, OP_BARRIER_WAIT, BARRIER);
    step(&play, EVENT_WAIT, second, OP_BARRIER_WAIT, BARRIER);
    other(&play, EVENT_REST, nobody, nobody);
    assert_string_equal(said(&play, 0),
                        "At rest. H1 and H2 are leftovers: they lack an O for a molecule.");
    assert_int_equal(scene_status(play.scene)->leftover[H], 2);
    assert_false(scene_status(play.scene)->hung);

    step(&play, EVENT_WAIT, arrive(&play, O), OP_COND_WAIT, CHANGED);
    assert_false(scene_status(play.scene)->at_rest);
    other(&play, EVENT_REST, nobody, nobody);
    assert_string_equal(said(&play, 1),
                        "A hang: no thread can move. H1 and H2 are stuck at the "
                        "barrier at line 12. O1 is stuck on \"changed\" at line 14.");
    assert_true(scene_status(play.scene)->hung);

    step(&play, EVENT_CANCEL, first, OP_NONE, NO_PART);
    assert_string_equal(said(&play, 0), "H1 is cancelled without bonding.");
    assert_int_equal(scene_fairness(play.scene, first).waited, (play.step - 1) * 1000);
    assert_int_equal(scene_sleepers(play.scene, BARRIER, NULL, 0), 1);
    scene_free(play.scene);
}

static void the_first_malformed_group_pauses_for_one_step(void **state)
{
    (void)state;
    struct play play = open_water();
    arrive(&play, H);
    arrive(&play, H);
    bond(&play, arrive(&play, O));
    bond(&play, arrive(&play, O));
    assert_string_equal(said(&play, 1), "O2 bonds, and molecule 1 is malformed: O1 and O2.");
    const struct verdict *verdict = validator_verdict(scene_validator(play.scene));
    assert_non_null(strstr(said(&play, 0), verdict->findings[RULE_COMPOSITION].cause));
    assert_int_equal(scene_status(play.scene)->pause, PAUSE_BROKEN);

    bond(&play, arrive(&play, O));
    assert_int_equal(scene_status(play.scene)->pause, PAUSE_NONE);
    assert_int_equal(scene_status(play.scene)->broken, RULE_COMPOSITION);
    scene_free(play.scene);
}

static void narration_uses_the_scenarios_words(void **state)
{
    (void)state;
    struct play play = open_play(
        "H4,S4,H2S2", (struct scene_words){ { "hacker", "serf" }, "crossing", "row", NULL });
    struct actor atoms[5];
    for (size_t i = 0; i < ARRAY_LEN(atoms); i++)
        atoms[i] = arrive(&play, H);
    bond(&play, atoms[0]);
    assert_string_equal(said(&play, 0),
                        "H1 joins; crossing 1 still needs 3 hackers, or a hacker and 2 serfs.");
    step(&play, EVENT_LEAD, atoms[0], OP_LEAD, NO_PART);
    assert_string_equal(said(&play, 1), "H1 rows, as the leader of crossing 1.");
    scene_free(play.scene);
}

/* As a user's file declares them: with no element, whatever they are for. */
static struct play open_semaphores(int first, int second)
{
    struct play play =
        open_play("H2O", (struct scene_words){ { "hydrogen", "oxygen" }, "molecule", NULL, NULL });
    for (int i = 0; i < 2; i++)
        emit(&play, (struct event){ .kind = EVENT_PART,
                                    .role = PART_SEMAPHORE,
                                    .part = i,
                                    .value = i ? second : first,
                                    .text = i ? "guard" : "pair",
                                    .thread = nobody,
                                    .atom = nobody });
    return play;
}

/* O is the first to take the second semaphore, which has O's share of permits. Yet H uses it too.
 */
static void a_users_semaphore_is_given_no_element(void **state)
{
    (void)state;
    struct play play = open_semaphores(2, 1);
    const struct actor oxygen = arrive(&play, O);
    own(&play, EVENT_NEXT, oxygen, OP_SEM_WAIT, 1);
    step(&play, EVENT_CALL, oxygen, OP_SEM_WAIT, 1);
    emit(&play, (struct event){ .kind = EVENT_VALUE, .part = 1, .thread = oxygen, .atom = oxygen });
    run_on(&play, oxygen);
    assert_string_equal(said(&play, 0), "O1 takes a permit from \"guard\".");

    const struct actor hydrogen = arrive(&play, H);
    step(&play, EVENT_WAIT, hydrogen, OP_SEM_WAIT, 1);
    assert_string_equal(said(&play, 0), "H1 waits at \"guard\"; O1 holds the only permit.");
    scene_free(play.scene);
}

static void an_object_with_no_name_is_called_by_its_kind(void **state)
{
    (void)state;
    struct play play = open_water();
    struct actor atom = arrive(&play, H);
    step(&play, EVENT_CALL, atom, OP_SEM_POST, NO_PART);
    run_on(&play, atom);
    assert_string_equal(said(&play, 0), "H1 posts a permit to a semaphore.");
    step(&play, EVENT_CALL, atom, OP_WRITE, LOCK);
    run_on(&play, atom);
    assert_string_equal(said(&play, 0), "H1 writes the memory of \"lock\".");
    scene_free(play.scene);
}

static void a_note_about_a_rest_ends_with_it(void **state)
{
    (void)state;
    const struct event note = {
        .kind = EVENT_NOTE, .text = "Look", .thread = nobody, .atom = nobody
    };
    struct play play = open_water();
    emit(&play, note);
    arrive(&play, H);
    assert_non_null(scene_status(play.scene)->note);
    other(&play, EVENT_REST, nobody, nobody);
    emit(&play, note);
    arrive(&play, H);
    assert_null(scene_status(play.scene)->note);
    scene_free(play.scene);
}

static void long_text_is_cut_at_a_whole_character(void **state)
{
    (void)state;
    char note[3 * SCENE_TEXT_SIZE + 2] = "x";
    for (size_t i = 0; i < SCENE_TEXT_SIZE; i++)
        memcpy(note + 1 + 3 * i, "₂", sizeof "₂");
    struct play play = open_water();
    emit(&play,
         (struct event){
             .kind = EVENT_NOTE, .value = 1, .text = note, .thread = nobody, .atom = nobody });
    assert_string_equal(said(&play, 0) + strlen(said(&play, 0)) - strlen("₂..."), "₂...");
    assert_ptr_equal(scene_status(play.scene)->note, note);
    assert_int_equal(scene_status(play.scene)->pause, PAUSE_NOTE);
    scene_free(play.scene);
}

/* Against a count by definition, while the scene is replaced by its copy again and again. */
static void overtakes_match_a_direct_count(void **state)
{
    (void)state;
    enum { ATOMS = 600 };
    struct play play =
        open_play("H2", (struct scene_words){ { "hydrogen" }, "molecule", NULL, NULL });
    uint64_t draws = 0;
    struct actor waiting[ATOMS];
    uint64_t overtaken[ATOMS + 1] = { 0 };
    uint64_t most = 0;
    size_t count = 0;

    while (play.arrived[H] < ATOMS) {
        if (count < 2 || random_draw(7, DRAW_TEST, draws++) % 10 < 7) {
            waiting[count++] = arrive(&play, H);
            continue;
        }
        struct actor pair[2];
        for (size_t i = 0; i < 2; i++) {
            size_t chosen = random_draw(7, DRAW_TEST, draws++) % count;
            pair[i] = waiting[chosen];
            waiting[chosen] = waiting[--count];
            bond_and_leave(&play, pair[i]);
            assert_int_equal(scene_fairness(play.scene, pair[i]).overtaken,
                             overtaken[pair[i].number]);
        }
        for (size_t i = 0; i < count; i++) {
            uint64_t *passed = &overtaken[waiting[i].number];
            for (size_t j = 0; j < 2; j++)
                *passed += pair[j].number > waiting[i].number;
            most = *passed > most ? *passed : most;
            assert_int_equal(scene_fairness(play.scene, waiting[i]).overtaken, *passed);
        }
        assert_int_equal(scene_most_overtaken(play.scene).amount, most);
        assert_int_equal(scene_atoms(play.scene, H, PLACE_WAITING, NULL, 0), count);
        struct scene *copy = scene_copy(play.scene);
        scene_free(play.scene);
        play.scene = copy;
    }
    assert_true(most > 10);
    scene_free(play.scene);
}

static void only_recent_lines_are_kept_and_none_when_muted(void **state)
{
    (void)state;
    struct play play = open_water();
    for (int i = 0; i <= SCENE_LINES; i++)
        arrive(&play, H);
    assert_null(scene_line(play.scene, 0));
    assert_int_equal(scene_line(play.scene, 1)->step, 2);
    assert_null(scene_line(play.scene, SCENE_LINES + 1));

    scene_mute(play.scene, true);
    admit(&play, O);
    assert_int_equal(scene_line_count(play.scene), SCENE_LINES + 1);
    assert_int_equal(scene_holders(play.scene, O_GATE, NULL, 0), 1);
    assert_int_equal(scene_longest_wait(play.scene).amount, (play.step - 1) * 1000);
    scene_free(play.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gate_names_the_holders_of_its_permits),
        cmocka_unit_test(barrier_needs_an_element_only_behind_gates),
        cmocka_unit_test(a_barriers_action_reissues_the_permits),
        cmocka_unit_test(a_woken_thread_can_lose_a_permit_given_back_early),
        cmocka_unit_test(a_monitor_admits_by_ticket),
        cmocka_unit_test(an_atom_outlives_its_thread_until_a_worker_bonds_it),
        cmocka_unit_test(leftovers_are_not_a_hang),
        cmocka_unit_test(the_first_malformed_group_pauses_for_one_step),
        cmocka_unit_test(narration_uses_the_scenarios_words),
        cmocka_unit_test(a_users_semaphore_is_given_no_element),
        cmocka_unit_test(an_object_with_no_name_is_called_by_its_kind),
        cmocka_unit_test(a_note_about_a_rest_ends_with_it),
        cmocka_unit_test(long_text_is_cut_at_a_whole_character),
        cmocka_unit_test(overtakes_match_a_direct_count),
        cmocka_unit_test(only_recent_lines_are_kept_and_none_when_muted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
