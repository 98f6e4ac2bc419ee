/* The Validator: the groups so far, and under them what the problem asks. */
#include <inttypes.h>
#include <string.h>

#include "base/duration.h"
#include "ui/tui/draw/atom.h"
#include "ui/tui/panes/panes.h"
#include "ui/tui/panes/rule_words.h"

enum { ASKED = RULE_PROGRESS + 1, ROOMY = 8, WORDS_WIDTH = 28, NAME_WIDTH = 13, GAP = 2 };

#define RULES_ASKED (RULE_BIT(ASKED) - 1)

static rule_set lesson_rules(const struct frame *frame)
{
    const struct scenario *scenario = frame->scenario;
    return scenario->require | scenario->expect.broken |
           (scenario->leader_action ? RULE_BIT(RULE_LEADER) : 0);
}

static bool is_about_fairness(const struct frame *frame)
{
    return (lesson_rules(frame) & RULE_BIT(RULE_ORDER)) || frame->scenario->wakeup == WAKEUP_LIFO;
}

int validator_rows(const struct frame *frame)
{
    return VALIDATOR_LEAST_ROWS + 1 + is_about_fairness(frame);
}

/* Returns the column after. A canvas of no height measures it. */
static int draw_group(const struct canvas *canvas, int x, const struct scene *scene,
                      const struct group *group)
{
    const struct molecule *molecule = scene_molecule(scene);
    const bool brief = molecule->size * 2 > canvas->width;
    if (group->malformed) {
        const struct style style = filled(HUE_BAD);
        x = canvas_text(canvas, x, 0, style, " ");
        for (int i = 0; i < group->count && !brief; i++)
            x = canvas_text(canvas, x, 0, style, molecule->symbol[group->members[i].element]);
        if (brief)
            x = canvas_print(canvas, x, 0, style, "#%" PRIu64, group->number);
        const bool first =
            group->number == validator_first_malformed(scene_validator(scene))->number;
        return canvas_text(canvas, x, 0, style, first ? " ✗ malformed " : " ✗ ");
    }
    if (brief)
        x = canvas_print(canvas, x, 0, ink(HUE_PLAIN), "#%" PRIu64 " %d/%d", group->number,
                         group->count, molecule->size);
    else
        x = atom_symbols(canvas, (struct point){ x, 0 }, molecule, group);
    return canvas_text(canvas, x, 0, bold(HUE_GOOD), group->count == molecule->size ? " ✓" : "  ");
}

/* The earliest group from which the rest fit in `room`; past the last if none does. */
static uint64_t first_that_fits(const struct canvas *ruler, const struct scene *scene, int room)
{
    const struct validator *validator = scene_validator(scene);
    uint64_t first = validator_group_count(validator) + 1;
    for (room += GAP; first > 1 && validator_group(validator, first - 1); first--) {
        room -= GAP + draw_group(ruler, 0, scene, validator_group(validator, first - 1));
        if (room < 0)
            break;
    }
    return first;
}

/* As many of the latest groups as fit. The first malformed one never scrolls away. */
static void draw_groups(const struct canvas *canvas, const struct scene *scene)
{
    const struct validator *validator = scene_validator(scene);
    const struct group *malformed = validator_first_malformed(validator);
    const struct canvas ruler = canvas_part(canvas, (struct rect){ 0, 0, canvas->width, 0 });
    const uint64_t last = validator_group_count(validator);
    if (!last) {
        const char *word = scene_words(scene)->group;
        const bool triple = scene_molecule(scene)->size == 3 && strcmp(word, "molecule") == 0;
        canvas_print(canvas, 0, 0, ink(HUE_PLAIN), "no %s yet", triple ? "triple" : word);
        return;
    }
    uint64_t first = first_that_fits(&ruler, scene, canvas->width);
    int x = 0;
    if (malformed && malformed->number < first) {
        x = GAP +
            canvas_text(canvas, draw_group(canvas, 0, scene, malformed), 0, ink(HUE_PLAIN),
                        malformed->number < last ? " …" : "") -
            1;
        first = first_that_fits(&ruler, scene, canvas->width - x);
    } else if (first > last) {
        first = last;
    }
    for (; first <= last; first++)
        x = GAP + draw_group(canvas, x, scene, validator_group(validator, first));
}

/* A rule is ticked only once it has had something to judge. */
static enum rule_state state_of(const struct scene *scene, const struct verdict *verdict,
                                enum rule rule)
{
    const struct scene_status *status = scene_status(scene);
    bool judged = verdict->molecules + verdict->malformed > 0;
    if (rule == RULE_PROGRESS)
        judged = status->at_rest || status->ended;
    else if (rule == RULE_RACE || rule == RULE_CRASH || rule == RULE_SPIN)
        judged = status->step > 0;
    return verdict->rules[rule] == RULE_OK && !judged ? RULE_UNCHECKED : verdict->rules[rule];
}

/* Draws the rule's mark, and returns the style for its words. */
static struct style draw_mark(const struct canvas *canvas, int y, enum rule_state state,
                              bool required)
{
    if (state != RULE_BROKEN) {
        canvas_text(canvas, 0, y, bold(state == RULE_OK ? HUE_GOOD : HUE_PLAIN),
                    state == RULE_OK ? "✓" : "·");
        return ink(HUE_PLAIN);
    }
    const struct style style = bold(required ? HUE_BAD : HUE_WARNING);
    canvas_text(canvas, 0, y, style, required ? "✗" : "!");
    return style;
}

static void draw_rule(const struct canvas *canvas, int y, const struct scene *scene,
                      const struct verdict *verdict, enum rule rule)
{
    const enum rule_state state = state_of(scene, verdict, rule);
    const struct style style = draw_mark(canvas, y, state, verdict->required & RULE_BIT(rule));
    const struct text_line words = rule_words(scene, rule, state == RULE_BROKEN, canvas->width - 2);
    const int x =
        larger(canvas_print(canvas, 2, y, style, "%s", words.text) + GAP, WORDS_WIDTH + 2);
    const char *brief = verdict->findings[rule].brief;
    if (state == RULE_BROKEN && x + text_width(brief) <= canvas->width)
        canvas_text(canvas, x, y, ink(HUE_PLAIN), brief);
}

/* The three that the problem asks, then the lesson's own and any that cannot be checked, then
 * others in the order in which they broke: so a line keeps its place. Returns how many. */
static int list_rules(enum rule rules[RULE_COUNT], const struct frame *frame,
                      const struct verdict *verdict)
{
    rule_set fixed =
        RULES_ASKED | lesson_rules(frame) | (is_about_fairness(frame) ? RULE_BIT(RULE_ORDER) : 0);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        fixed |= verdict_doubt(verdict, rule) ? verdict->required & RULE_BIT(rule) : 0;
    int count = 0;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        if (fixed & RULE_BIT(rule))
            rules[count++] = rule;
    const rule_set others = verdict_broken(verdict) & ~fixed & ~frame->unremarked;
    const int first_other = count;
    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (!(others & RULE_BIT(rule)))
            continue;
        int place = count++;
        for (; place > first_other &&
               verdict->findings[rules[place - 1]].step > verdict->findings[rule].step;
             place--)
            rules[place] = rules[place - 1];
        rules[place] = rule;
    }
    return count;
}

/* A failure is never out of sight: it takes the last row if the list is cut. */
static int draw_rules(const struct canvas *canvas, int y, int rows, const struct frame *frame)
{
    const struct verdict verdict = scene_verdict(frame->scene);
    const rule_set failed = verdict_broken(&verdict) & verdict.required;
    enum rule rules[RULE_COUNT];
    const int count = list_rules(rules, frame, &verdict);
    for (int i = rows; i < count && rows > 0; i++)
        if ((failed & RULE_BIT(rules[i])) && !(failed & RULE_BIT(rules[rows - 1])))
            rules[rows - 1] = rules[i];
    for (int i = 0; i < count && i < rows; i++)
        draw_rule(canvas, y++, frame->scene, &verdict, rules[i]);
    return y;
}

static void draw_fairness(const struct canvas *canvas, int y, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    const struct scene_record wait = scene_longest_wait(scene),
                              passed = scene_most_overtaken(scene);
    const bool overtaken = passed.atom.number && passed.amount;
    if (!wait.atom.number || !wait.amount)
        return;
    const struct text_line longest =
        text_format("longest wait %s %.1fs", actor_name(molecule, wait.atom).text,
                    (double)wait.amount / SECOND);
    const struct text_line most = text_format(
        "%s overtaken %" PRId64 "×", actor_name(molecule, passed.atom).text, passed.amount);
    if (!overtaken)
        canvas_print(canvas, 2, y, ink(HUE_PLAIN), "%s", longest.text);
    else if (text_width(longest.text) + text_width(most.text) + 4 <= canvas->width)
        canvas_print(canvas, 2, y, ink(HUE_PLAIN), "%s; %s", longest.text, most.text);
    else if (actor_same(wait.atom, passed.atom))
        canvas_print(canvas, 2, y, ink(HUE_PLAIN), "%s in %.0fs", most.text,
                     (double)wait.amount / SECOND);
    else
        canvas_print(canvas, 2, y, ink(HUE_PLAIN), "%s", most.text);
}

/* The canvas with a margin at its left only, as the words need every column at 80. */
static struct canvas with_margin(const struct canvas *canvas)
{
    return canvas_part(canvas, (struct rect){ 1, 0, canvas->width, canvas->height });
}

void validator_draw(const struct canvas *canvas, const struct frame *frame)
{
    const struct canvas inside = with_margin(canvas);
    const bool fairness = is_about_fairness(frame) && inside.height >= validator_rows(frame);
    const int top = 1 + (inside.height >= ROOMY);
    draw_groups(&inside, frame->scene);
    draw_rules(&inside, top, inside.height - top - fairness, frame);
    if (fairness)
        draw_fairness(&inside, inside.height - 1, frame->scene);
}

/* Returns the row after. */
static int draw_definition(const struct canvas *canvas, int y, const struct scene *scene,
                           const struct verdict *verdict, enum rule rule)
{
    const enum rule_state state = state_of(scene, verdict, rule);
    struct style style = draw_mark(canvas, y, state, verdict->required & RULE_BIT(rule));
    const int x = 2 + NAME_WIDTH;
    const struct text_line meaning = rule_meaning(scene, rule);
    canvas_paragraph(canvas, x, y, ink(HUE_PLAIN), meaning.text);
    style.bold = true;
    canvas_text(canvas, 2, y, style, rule_names[rule]);
    return y + text_rows(meaning.text, canvas->width - x);
}

/* Why a rule is broken or unchecked, if there is a reason to give. Returns the row after. */
static int draw_reason(const struct canvas *canvas, int y, const struct verdict *verdict,
                       enum rule rule)
{
    const bool broken = verdict->rules[rule] == RULE_BROKEN;
    const char *reason = broken ? verdict->findings[rule].cause : verdict_doubt(verdict, rule);
    if (!reason)
        return y;
    const struct text_line text = text_format("%s: %s.", rule_names[rule], reason);
    canvas_paragraph(canvas, 2, y,
                     draw_mark(canvas, y, verdict->rules[rule], verdict->required & RULE_BIT(rule)),
                     text.text);
    return y + text_rows(text.text, canvas->width - 2);
}

/* The reasons come last, so that the rules keep their rows. */
static int draw_definitions(const struct canvas *canvas, int y, const struct frame *frame)
{
    const struct verdict verdict = scene_verdict(frame->scene);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        y = draw_definition(canvas, y, frame->scene, &verdict, rule);
    canvas_print(canvas, 0, y++, ink(HUE_PLAIN),
                 "✓ kept so far   ✗ broken   ! broken, but not required   · not checked");
    if (is_about_fairness(frame))
        draw_fairness(canvas, y++, frame->scene);
    for (enum rule rule = 0; rule < RULE_COUNT; rule++)
        y = draw_reason(canvas, y, &verdict, rule);
    return y;
}

void validator_draw_enlarged(const struct canvas *canvas, const struct frame *frame, int *top)
{
    const struct canvas inside = canvas_inset(canvas, 1, 0);
    const struct canvas list =
        canvas_part(&inside, (struct rect){ 0, 1, inside.width, inside.height });
    const struct canvas ruler = canvas_part(&list, (struct rect){ 0, 0, list.width, 0 });
    const int rows = draw_definitions(&ruler, 0, frame);
    *top = clamp(*top, 0, rows - list.height);
    draw_groups(&inside, frame->scene);
    draw_definitions(&list, -*top, frame);
    if (*top + list.height < rows)
        canvas_text(canvas, canvas->width - 1, canvas->height - 1, bold(HUE_ACCENT), "↓");
}
