/* The validator's pane: each group as it forms, and each rule's state. */
#include <inttypes.h>

#include "base/duration.h"
#include "ui/tui/draw/atom.h"
#include "ui/tui/panes/panes.h"

enum { RULE_CELL = 14, ROOMY = 11 };

/* How much is said about broken rules. The pane uses the most that fits. */
struct detail {
    int explained; /* how many of them */
    bool at_length;
    int cell; /* the pitch of the other rules; 0 packs them */
};

static int draw_chip(const struct canvas *canvas, int x, const struct molecule *molecule,
                     const struct group *group)
{
    const struct style style = bold(group->malformed ? HUE_BAD : HUE_GOOD);
    if (molecule->size * 2 > canvas->width)
        x = canvas_print(canvas, x, 0, ink(HUE_PLAIN), "#%" PRIu64 " %d/%d", group->number,
                         group->count, molecule->size);
    else
        x = atom_symbols(canvas, (struct point){ x, 0 }, molecule, group);
    if (group->malformed)
        return canvas_text(canvas, x, 0, style, " ✗");
    return canvas_text(canvas, x, 0, style, group->count == molecule->size ? " ✓" : "  ");
}

/* As many of the latest groups as fit. */
static void draw_groups(const struct canvas *canvas, const struct scene *scene)
{
    const struct validator *validator = scene_validator(scene);
    const struct canvas ruler = canvas_part(canvas, (struct rect){ 0, 0, canvas->width, 0 });
    const uint64_t last = validator_group_count(validator);
    uint64_t first = last + 1;
    for (int used = -2; first > 1 && validator_group(validator, first - 1); first--) {
        used +=
            2 + draw_chip(&ruler, 0, scene_molecule(scene), validator_group(validator, first - 1));
        if (used > canvas->width && first <= last)
            break;
    }
    if (!last)
        canvas_print(canvas, 0, 0, ink(HUE_MUTED), "no %s has begun", scene_words(scene)->group);
    for (int x = 0; first <= last; first++)
        x = 2 + draw_chip(canvas, x, scene_molecule(scene), validator_group(validator, first));
}

static void draw_malformed(const struct canvas *canvas, int y, const struct molecule *molecule,
                           const struct group *group)
{
    int x = canvas_print(canvas, 0, y, filled(HUE_BAD), " #%" PRIu64 " malformed ", group->number);
    for (int i = 0; i < group->count; i++)
        x = canvas_print(canvas, x, y, bold(HUE_BAD), " %s",
                         actor_name(molecule, group->members[i]).text);
}

static int draw_rule(const struct canvas *canvas, struct point at, const struct verdict *verdict,
                     enum rule rule)
{
    const char *name = rule_names[rule];
    if (verdict->rules[rule] == RULE_UNCHECKED)
        return canvas_print(canvas, at.x, at.y, ink(HUE_MUTED), "· %s", name);
    if (verdict->rules[rule] == RULE_OK) {
        canvas_text(canvas, at.x, at.y, bold(HUE_GOOD), "✓");
        return canvas_text(canvas, at.x + 2, at.y, ink(HUE_PLAIN), name);
    }
    const bool required = verdict->required & RULE_BIT(rule);
    return canvas_print(canvas, at.x, at.y, bold(required ? HUE_BAD : HUE_WARNING), "%s %s",
                        required ? "✗" : "!", name);
}

static int draw_finding(const struct canvas *canvas, int y, const struct verdict *verdict,
                        enum rule rule, bool at_length)
{
    const struct finding *finding = &verdict->findings[rule];
    const char *text = at_length ? finding->cause : finding->brief;
    int x = draw_rule(canvas, (struct point){ 0, y }, verdict, rule) + 1;
    if (canvas->width >= 4 * RULE_CELL) {
        x = RULE_CELL + 1;
    } else if (x + text_width(text) > canvas->width) {
        x = 2;
        y++;
    }
    canvas_paragraph(canvas, x, y, ink(HUE_PLAIN), text);
    return y + larger(1, text_rows(text, canvas->width - x));
}

/* Broken rules first. Returns the row after, which a canvas of no height measures. */
static int draw_rules(const struct canvas *canvas, int y, const struct scene *scene,
                      struct detail detail)
{
    const struct verdict verdict = scene_verdict(scene);
    const rule_set broken = verdict_broken(&verdict);
    const rule_set shown = validator_config(scene_validator(scene))->checked | broken;
    int x = 0;
    for (int turn = 0; turn < 2 * RULE_COUNT; turn++) {
        const enum rule rule = (enum rule)(turn % RULE_COUNT);
        const bool is_broken = broken & RULE_BIT(rule);
        if (!(shown & RULE_BIT(rule)) || is_broken != (turn < RULE_COUNT))
            continue;
        if (is_broken && detail.explained-- > 0) {
            y = draw_finding(canvas, y, &verdict, rule, detail.at_length);
            continue;
        }
        const int needed = larger(detail.cell - 2, 2 + text_width(rule_names[rule]));
        if (x > 0 && x + needed > canvas->width) {
            x = 0;
            y++;
        }
        const int end = draw_rule(canvas, (struct point){ x, y }, &verdict, rule);
        x = larger(end + 1, x + detail.cell);
    }
    return y + (x > 0);
}

/* The rules pack tightly to leave a row for leftovers or overtakes, but give up no finding. */
static struct detail most_detail(const struct canvas *canvas, int y, const struct scene *scene)
{
    const struct validator *validator = scene_validator(scene);
    bool record = scene_most_overtaken(scene).amount > 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        record = record || scene_status(scene)->leftover[element];
    const struct canvas ruler = canvas_part(canvas, (struct rect){ 0, 0, canvas->width, 0 });
    struct detail detail = { __builtin_popcount(verdict_broken(validator_verdict(validator))), true,
                             RULE_CELL + 1 };
    while (draw_rules(&ruler, y, scene, detail) + (record && detail.cell) > canvas->height) {
        if (detail.at_length)
            detail.at_length = false;
        else if (detail.cell)
            detail.cell = 0;
        else if (detail.explained-- <= 0)
            break;
    }
    return detail;
}

/* Each on a row of its own, while rows last. */
static void draw_records(const struct canvas *canvas, int y, const struct scene *scene)
{
    const struct molecule *molecule = scene_molecule(scene);
    const uint64_t *leftover = scene_status(scene)->leftover;
    const char *word = verdict_leftover_word(validator_verdict(scene_validator(scene)), molecule);
    int x = 0;
    for (int element = 0; element < molecule->elements; element++) {
        if (!leftover[element])
            continue;
        x = x ? x : canvas_text(canvas, 0, y, ink(HUE_MUTED), word);
        x = canvas_print(canvas, x, y, bold(theme_element_hue(element)), " %" PRIu64 " %s",
                         leftover[element], molecule->symbol[element]);
    }
    y += x > 0;

    const struct scene_record overtaken = scene_most_overtaken(scene);
    if (overtaken.atom.number && overtaken.amount) {
        x = canvas_text(canvas, 0, y, ink(HUE_MUTED), "most overtaken ");
        canvas_print(canvas, x, y++, ink(HUE_PLAIN), "%s %" PRId64 "×",
                     actor_name(molecule, overtaken.atom).text, overtaken.amount);
    }
    const struct scene_record wait = scene_longest_wait(scene);
    if (wait.atom.number && wait.amount) {
        x = canvas_text(canvas, 0, y, ink(HUE_MUTED), "longest wait ");
        canvas_print(canvas, x, y, ink(HUE_PLAIN), "%s %.1f s",
                     actor_name(molecule, wait.atom).text, (double)wait.amount / SECOND);
    }
}

void validator_draw(const struct canvas *canvas, const struct scene *scene)
{
    const struct canvas inside = canvas_inset(canvas, 1, 0);
    const struct validator *validator = scene_validator(scene);
    const struct group *malformed = validator_first_malformed(validator);
    const int gap = inside.height >= ROOMY;
    int y = 1;
    draw_groups(&inside, scene);
    if (malformed)
        draw_malformed(&inside, y++, scene_molecule(scene), malformed);
    y += gap;
    y = draw_rules(&inside, y, scene, most_detail(&inside, y, scene));
    draw_records(&inside, y + gap, scene);
}
