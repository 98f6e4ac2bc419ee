/* The validator against written-out traces. A word is a sign and an atom:
 *   +H1 arrives    zH1 sleeps on a semaphore    mH1 sleeps on a mutex    !H1 leads
 *   (H1 begins its release    )H1 ends it    *H1 does both    ^H1 is released by T1
 *   -H1 returns    =H1 bonds and returns    xH1 is cancelled    . the run is at rest */
#include "support/test.h"

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "model/events/move.h"
#include "model/rules/validator.h"

#define B(rule) RULE_BIT(RULE_##rule)
#define WATER "+H1 +H2 +O1 "
#define TWO_WATERS "+H1 +H2 +H3 +H4 +O1 +O2 "

enum { NO_LEADER = -2, SLOTS_PER_ELEMENT = 100 };

static void feed(struct validator *validator, enum event_kind kind, enum op op, struct actor thread,
                 struct actor atom)
{
    validator_apply(validator,
                    &(struct event){ .kind = kind, .op = op, .thread = thread, .atom = atom });
}

static void play_word(struct validator *validator, const char *word)
{
    if (*word == '.') {
        feed(validator, EVENT_REST, OP_NONE, NOBODY, NOBODY);
        return;
    }
    struct move move;
    struct error error;
    assert_true(move_parse(&move, &validator_config(validator)->molecule, word + 1, &error));
    struct actor atom = move.thread;
    atom.slot = (uint16_t)((uint32_t)atom.element * SLOTS_PER_ELEMENT + atom.number);
    const struct actor thread = *word == '^' ? (struct actor){ 1, 0, NO_ELEMENT } : atom;
    static const struct {
        const char *signs;
        enum event_kind kind;
        enum op op;
    } meanings[] = {
        { "+", EVENT_ARRIVE, OP_NONE },      { "z", EVENT_WAIT, OP_SEM_WAIT },
        { "m", EVENT_WAIT, OP_LOCK },        { "(*^=", EVENT_BOND_BEGIN, OP_NONE },
        { ")*^=", EVENT_BOND_END, OP_NONE }, { "!", EVENT_LEAD, OP_NONE },
        { "-=", EVENT_LEAVE, OP_NONE },      { "x", EVENT_CANCEL, OP_NONE },
    };
    for (size_t i = 0; i < ARRAY_LEN(meanings); i++)
        if (strchr(meanings[i].signs, *word))
            feed(validator, meanings[i].kind, meanings[i].op, thread, atom);
}

static struct validator *start(const char *formula, int leader, rule_set checked)
{
    struct rules_config config = {
        .has_leader = leader != NO_LEADER,
        .leader_element = leader,
        .checked = checked,
        .required = RULES_ALWAYS_REQUIRED,
    };
    struct error error;
    assert_true(molecule_parse(&config.molecule, formula, &error));
    return validator_new(&config, "molecule");
}

static struct verdict play(struct validator *validator, const char *trace)
{
    char *words = memory_string(trace), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        play_word(validator, word);
    const struct verdict verdict = *validator_verdict(validator);
    free(words);
    validator_free(validator);
    return verdict;
}

static struct verdict water(const char *trace)
{
    return play(start("H2O", NO_LEADER, RULES_ALL), trace);
}

static void each_trace_breaks_exactly_its_rules(void **state)
{
    (void)state;
    static const struct {
        const char *formula;
        int leader;
        const char *trace;
        rule_set broken;
        const char *cause; /* of the first broken rule */
    } cases[] = {
        { "H2O", NO_LEADER, WATER "(O1 (H2 (H1 )H1 )O1 )H2 -H1 -H2 -O1 .", 0, NULL },
        { "H2O", NO_LEADER, TWO_WATERS "=O1 =O2", B(COMPOSITION),
          "1 is malformed.*two O \\(O1, O2" },
        { "H2O", NO_LEADER, TWO_WATERS "=H1 =H2 =O1 =H3 =O2 =H4 .", 0, NULL },
        { "H2O", NO_LEADER, TWO_WATERS "=H1 =H2 =H3", B(COMPOSITION), "three H" },
        { "H2O", NO_LEADER, TWO_WATERS "=H1 (H2 =O1 (H3", B(BOUNDARY), "H3 began.* 2 while H2" },
        { "H2O", NO_LEADER, TWO_WATERS "=H1 (H2 =O1 ^H3", B(BOUNDARY) | B(OWN_RELEASE),
          "^T1 began.* 2 while H2" },
        { "H2O", NO_LEADER, WATER "zH1 zH2 zO1 .", B(PROGRESS), "2 H \\+ 1 O have arrived" },
        { "H2O", NO_LEADER, WATER "=H1 =H2 *O1 .", B(PROGRESS), "O1 bonded and never returned" },
        { "H2O", NO_LEADER, WATER "=H1 =H2 (O1 .", B(PROGRESS), "O1 began to bond and never fin" },
        { "H2O", NO_LEADER, WATER "=H1 -H2 -O1 .", B(PROGRESS) | B(OWN_RELEASE),
          "^Every atom has returned, but molecule 1 was never completed" },
        { "H2O", NO_LEADER, WATER "+H3 =H1 *H2 =O1 =H3 .", B(PROGRESS) | B(QUORUM), "H2 bonded" },
        { "H2O", NO_LEADER, WATER "+H3 =H1 =H2 =H3 zO1 .", B(COMPOSITION), "three H" },
        { "H2O", NO_LEADER, WATER "xH1 zH2 zO1 .", 0, NULL },
        { "H2O", NO_LEADER, "+H1 +O1 *H1 *H1", B(ONCE) | B(QUORUM) | B(OWN_RELEASE), "only 1" },
        { "H2O", NO_LEADER, "+H1 +H2 =H1 +O1 =H2 =O1 .", B(QUORUM), "H1 bonded before.*2 H" },
        { "H2O", NO_LEADER, WATER "xO1 =H1", B(QUORUM), "H1 bonded before" },
        { "H2O", NO_LEADER, WATER "^H1 ^H2 ^O1 -H1 -H2 -O1 .", B(OWN_RELEASE), "T1 made" },
        { "H2O", NO_LEADER, WATER "+H3 ^H1 ^H2 ^O1 -H2 -H3 -O1 .", B(OWN_RELEASE), "T1 made" },
        { "H2O", NO_LEADER, WATER "+H3 ^H1 ^H2 ^O1 -H1 -H2 -H3 .", B(PROGRESS) | B(OWN_RELEASE),
          "an atom that bonded never returned" },
        { "H2O", NO_LEADER, "+H1 -H1", B(OWN_RELEASE), "H1 returned without" },
        { "H2O", NO_LEADER, "+H1 zH1 +H2 +H3 +O1 =H2 =H3 =O1", B(ORDER), "H3 arrived while H1" },
        { "H2O", NO_LEADER, "+O1 zO1 +H1 +H2 +O2 =O2 =H1 =H2", B(ORDER), "O2 arrived while O1" },
        { "H2O", NO_LEADER, "+H1 zH1 +H2 +O1 =H2 =O1 =H1 .", 0, NULL },
        { "H2O", NO_LEADER, "+H1 +H2 +H3 zH1 +O1 =H2 =H3 =O1 .", 0, NULL },
        { "H2O", NO_LEADER, "+H1 mH1 +H2 +H3 +O1 =H2 =H3 =O1 .", 0, NULL },
        { "CO2", NO_LEADER, "+C1 +C2 +O1 +O2 =O1 =C1 =C2", B(COMPOSITION), "two C" },
        { "H2O", NO_ELEMENT, WATER "=H1 =H2 *O1 !O1 -O1 .", 0, NULL },
        { "H2O", NO_ELEMENT, WATER "=H1 =H2 =O1 .", B(LEADER), "Nobody led" },
        { "H2O", NO_ELEMENT, TWO_WATERS "=H1 =H2 *O1 (H3", B(LEADER), "next one began" },
        { "H2O", NO_ELEMENT, WATER "=H1 (H2 *O1 !O1", B(LEADER), "under way" },
        { "H2O", NO_ELEMENT, WATER "=H1 *H2 *O1 !O1 !H2", B(LEADER), "H2 led" },
        { "H2O", NO_ELEMENT, TWO_WATERS "=H1 =H2 =O1 !O2", B(LEADER), "O2 led" },
        { "H2O", 1, WATER "*H1 =H2 =O1 !H1", B(LEADER), "may not lead" },
        { "D2,R2", NO_LEADER, "+D1 +R1 .", 0, NULL },
        { "D2,R2", NO_LEADER, "+D1 +R1 +R2 =R1 =R2 +D2 .", B(PROGRESS), "2 D" },
        { "D2,R2", NO_LEADER, "+D1 +R1 +R2 =D1", B(QUORUM), "D1 bonded before" },
        { "D4,R4,D2R2", NO_LEADER, "+D1 +D2 +D3 +D4 +R1 +R2 =D1 =D2 =D3 =R1", B(COMPOSITION),
          "3 D \\+ 1 R" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        const struct verdict verdict =
            play(start(cases[i].formula, cases[i].leader, RULES_ALL), cases[i].trace);
        if (verdict_broken(&verdict) != cases[i].broken)
            test_fail("%s broke %#x, not %#x", cases[i].trace, verdict_broken(&verdict),
                      cases[i].broken);
        assert_int_equal(verdict.result,
                         cases[i].broken & RULES_ALWAYS_REQUIRED ? RESULT_FAIL : RESULT_PASS);
        if (cases[i].broken)
            assert_matches(verdict.findings[__builtin_ctz(cases[i].broken)].cause, cases[i].cause);
    }
}

static void a_hang_with_no_atoms_to_spare_says_who_is_stuck(void **state)
{
    (void)state;
    const struct verdict verdict = water("+H1 +H2 *H1 =H2 *H1 -H1 +O1 zO1 .");
    assert_string_equal(verdict.findings[RULE_PROGRESS].cause,
                        "The run hangs after molecule 1: 1 O arrived and never returned");
}

static void leftovers_are_counted_and_break_nothing(void **state)
{
    (void)state;
    const struct verdict verdict = water(WATER "+H3 zH3 =H1 =H2 =O1 . xH3");
    assert_int_equal(verdict_broken(&verdict), 0);
    assert_int_equal(verdict.molecules, 1);
    assert_int_equal(verdict.leftover[0], 1);
    assert_int_equal(verdict.leftover[1], 0);
    assert_int_equal(water(WATER "+H3 =H1 =H2 =O1 =H3 .").leftover[0], 1);
}

static void a_rule_is_ok_only_once_checked(void **state)
{
    (void)state;
    assert_int_equal(water(WATER "=H1 =H2 =O1").rules[RULE_PROGRESS], RULE_UNCHECKED);
    assert_int_equal(water(WATER "=H1 =H2 =O1 .").rules[RULE_PROGRESS], RULE_OK);
    assert_int_equal(water(". +H1").rules[RULE_PROGRESS], RULE_UNCHECKED);
    assert_int_equal(water(WATER ". +H3").rules[RULE_PROGRESS], RULE_BROKEN);
    const struct verdict blind = play(start("H2O", NO_LEADER, B(COMPOSITION)), "+H1 =H1 .");
    assert_int_equal(blind.rules[RULE_QUORUM], RULE_UNCHECKED);
    assert_int_equal(blind.rules[RULE_PROGRESS], RULE_UNCHECKED);
}

static void the_first_malformed_group_is_kept(void **state)
{
    (void)state;
    struct validator *validator = start("H2O", NO_LEADER, RULES_ALL);
    for (int i = 0; i < 3 * 2 * RECENT_GROUPS; i++)
        play_word(validator, i < 3 || i % 3 == 0 ? "*O1" : "*H1");
    const struct group *first = validator_first_malformed(validator);
    assert_non_null(first);
    assert_int_equal(first->number, 1);
    assert_int_equal(first->count, 3);
    assert_null(validator_group(validator, 2));
    assert_int_equal(validator_verdict(validator)->molecules, 2 * RECENT_GROUPS - 1);
    validator_free(validator);
}

/* Against the definition: count the oxygens in each triple. */
static void composition_agrees_with_counting(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 500; seed++) {
        struct validator *validator = start("H2O", NO_LEADER, B(COMPOSITION));
        uint64_t good = 0;
        for (uint64_t triple = 0; triple < 3; triple++) {
            int oxygens = 0;
            for (uint64_t i = 0; i < 3; i++) {
                const bool oxygen = random_draw(seed, DRAW_TEST, triple * 3 + i) % 3 == 0;
                oxygens += oxygen;
                play_word(validator, oxygen ? "*O1" : "*H1");
            }
            good += oxygens == 1;
        }
        const struct verdict verdict = play(validator, "");
        assert_int_equal(verdict.molecules, good);
        assert_int_equal(verdict.rules[RULE_COMPOSITION], good == 3 ? RULE_OK : RULE_BROKEN);
    }
}

static void a_pass_names_every_required_rule_that_it_leaves_unchecked(void **state)
{
    (void)state;
    struct verdict verdict = { .required = RULE_BIT(RULE_RACE) | RULE_BIT(RULE_CRASH) };
    verdict_add_doubt(&verdict, RULE_RACE, 1, "an order is weak");
    verdict_add_doubt(&verdict, RULE_CRASH, 0, "a check is missing");
    verdict_add_doubt(&verdict, RULE_SPIN, 2, "it is only advisory");
    verdict.result = RESULT_FAIL;
    assert_matches(verdict_unproved(&verdict).text, "^$");
    verdict.result = RESULT_PASS;
    assert_matches(verdict_unproved(&verdict).text, "^race and crash$");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_trace_breaks_exactly_its_rules),
        cmocka_unit_test(a_hang_with_no_atoms_to_spare_says_who_is_stuck),
        cmocka_unit_test(leftovers_are_counted_and_break_nothing),
        cmocka_unit_test(a_rule_is_ok_only_once_checked),
        cmocka_unit_test(the_first_malformed_group_is_kept),
        cmocka_unit_test(composition_agrees_with_counting),
        cmocka_unit_test(a_pass_names_every_required_rule_that_it_leaves_unchecked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
