/* Verifying the strategy on show: progress, then its shortest failure or the verdict. */
#include <inttypes.h>
#include <stdio.h>

#include "base/child.h"
#include "engine/verify/verification.h"
#include "ui/tui/app.h"

enum { PANEL_WIDTH = 66, PANEL_ROWS = 11, RULE_COLUMNS = 4, RULE_WIDTH = 16 };

static void start(struct app *app)
{
    app->panel.verification = session_verify(app->session, &app->panel.failure);
}

static void load_failure(struct app *app)
{
    const struct verification *verification = app->panel.verification;
    const struct proof *proof = verification_proof(verification);
    const enum rule rule = proof->reported;
    const bool required = proof->required & RULE_BIT(rule), shortest = proof->shortest;
    const int covered = proof->covered, size = proof->counterexamples[rule].molecules;
    const bool sampled = proof->counterexamples[rule].sampled;
    if (!session_play(app->session, verification_failure(verification, rule), &app->panel.failure))
        return;
    app_begin_run(app, !app->start_paused);
    const char *article = shortest ? "a shortest" : sampled ? "a sampled" : "a";
    const char *group = scenario_group_label(session_scenario(app->session));
    if (required)
        app_say(app, HUE_BAD, "Fails with %d %s%s: %s schedule that breaks %s.", size, group,
                size == 1 ? "" : "s", article, rule_names[rule]);
    else
        app_say(app, HUE_WARNING, "Passes up to %d, with a warning: %s schedule that breaks %s.",
                covered, article, rule_names[rule]);
}

static int update(struct app *app)
{
    struct verification *verification = app->panel.verification;
    if (!verification || verification_proof(verification)->finished)
        return -1;
    while (!verification_proof(verification)->finished &&
           child_readable(verification_descriptor(verification), 0))
        verification_update(verification);
    const struct proof *proof = verification_proof(verification);
    if (!proof->finished)
        return verification_descriptor(verification);
    /* A warning's schedule would hide why there is no pass. */
    if (proof->broken && verification_verdict(verification)->result != RESULT_INCONCLUSIVE)
        load_failure(app);
    return -1;
}

/* The gravest reason not to rely on the verdict; may be empty. */
static struct text_line caveat(const struct proof *proof, const struct verdict *verdict)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict_doubt(verdict, (enum rule)rule))
            return text_format("%s is unchecked. %s.", rule_names[rule],
                               verdict_doubt(verdict, (enum rule)rule));
    return text_format("%s", *proof->stop.text ? proof->stop.text : proof->warning);
}

static void draw_verdict(const struct canvas *inside, const struct verification *verification,
                         const char *group)
{
    const struct proof *proof = verification_proof(verification);
    const struct verdict *verdict = verification_verdict(verification);
    const bool passed = verdict->result == RESULT_PASS;
    const int x = canvas_print(inside, 1, 1, filled(passed ? HUE_GOOD : HUE_WARNING), " %s ",
                               result_names[verdict->result]);
    canvas_print(inside, x + 1, 1, bold(HUE_PLAIN),
                 "proved for every interleaving of up to %d %s%s", proof->covered, group,
                 proof->covered == 1 ? "" : "s");
    int shown = 0;
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict->rules[rule] == RULE_OK) {
            const struct point at = { 1 + shown % RULE_COLUMNS * RULE_WIDTH,
                                      3 + shown / RULE_COLUMNS };
            canvas_text(inside, canvas_text(inside, at.x, at.y, ink(HUE_GOOD), "✓ "), at.y,
                        ink(HUE_PLAIN), rule_names[rule]);
            shown++;
        }
    if (proof->samples)
        canvas_print(inside, 1, 6, ink(HUE_PLAIN), "Only sampled: %d schedules of up to %d %ss.",
                     proof->samples, proof->sampled_molecules, group);
    canvas_print(inside, 1, 7, ink(HUE_MUTED),
                 "%" PRIu64 " states, hashed; sequential consistency is assumed.", proof->states);
    canvas_paragraph(inside, 1, 8, ink(HUE_WARNING), caveat(proof, verdict).text);
}

static void draw(const struct canvas *screen, struct app *app)
{
    const struct verification *verification = app->panel.verification;
    const bool searching = verification && !verification_proof(verification)->finished;
    const char *group = scenario_group_label(session_scenario(app->session));
    const struct text_line title = text_format("Verify %s", session_source(app->session).strategy);
    const struct canvas inside = panel_frame(
        screen, &app->panel, (struct point){ PANEL_WIDTH, verification ? PANEL_ROWS : 1 },
        title.text, searching ? "Esc stop" : "Esc close");
    if (searching) {
        canvas_text(&inside, 1, 1, bold(HUE_PLAIN), "Trying every arrival order and interleaving…");
        canvas_print(&inside, 1, 3, ink(HUE_PLAIN), "Size %d of %d: %" PRIu64 " states so far",
                     larger(verification_proof(verification)->searching, 1), USUAL_BOUND,
                     verification_proof(verification)->states);
    } else if (verification) {
        draw_verdict(&inside, verification, group);
    }
}

static bool key_pressed(struct app *app, int key)
{
    const struct verification *verification = app->panel.verification;
    if (!verification || (key == '\n' && verification_proof(verification)->finished))
        panel_close(&app->panel);
    return panel_keeps(key);
}

const struct panel_kind verify_panel = { start, draw, key_pressed, false, update };
