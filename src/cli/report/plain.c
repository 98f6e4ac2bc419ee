#include "cli/report/plain.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/text.h"
#include "ui/export/keyless.h"

/* Up to where its reason begins. */
static void print_question(const struct question *question)
{
    fputs("Question: ", stdout);
    text_print(stdout, question->ask);
    for (int i = 0; i < question->choice_count; i++) {
        printf("\n        [%d] ", i + 1);
        text_print(stdout, question->choices[i]);
    }
    fputs("\n      Answer: ", stdout);
    if (question->answer)
        printf("[%d] ", question->answer);
}

static void print_line(const struct scene_line *line)
{
    char *text = memory_string(line->note ? line->note : line->text);
    if (line->tone == TONE_NOTE && !line->question)
        keyless_cut(&text);
    if (!text)
        return;
    printf("%4" PRIu64 "  ", line->step);
    if (line->question)
        print_question(line->question);
    else if (line->tone == TONE_NOTE)
        fputs("Note: ", stdout);
    text_print(stdout, text);
    putchar('\n');
    free(text);
}

void report_narration(const struct scene *scene, uint64_t *printed)
{
    for (; *printed < scene_line_count(scene); ++*printed)
        if (scene_line(scene, *printed))
            print_line(scene_line(scene, *printed));
}

static void list_rules(const struct verdict *verdict, enum rule_state state)
{
    bool any = false;
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        if (verdict->rules[rule] != state || verdict_doubt(verdict, (enum rule)rule))
            continue;
        if (!any)
            printf("  %-10s", rule_state_names[state]);
        printf("%s%s", any ? ", " : " ", rule_names[rule]);
        any = true;
    }
    if (any)
        putchar('\n');
}

void report_rules(const struct verdict *verdict)
{
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict->rules[rule] == RULE_BROKEN) {
            printf("  %-10s %s: ", verdict->required & RULE_BIT(rule) ? "broken" : "warning",
                   rule_names[rule]);
            text_print(stdout, verdict->findings[rule].cause);
            puts(".");
        }
    for (int rule = 0; rule < RULE_COUNT; rule++)
        if (verdict_doubt(verdict, (enum rule)rule)) {
            printf("  %-10s %s: ", rule_state_names[RULE_UNCHECKED], rule_names[rule]);
            text_print(stdout, verdict_doubt(verdict, (enum rule)rule));
            puts(".");
        }
    list_rules(verdict, RULE_OK);
    list_rules(verdict, RULE_UNCHECKED);
}

void report_totals(const struct molecule *molecule, const char *group_word,
                   const struct verdict *verdict)
{
    printf("%s: %" PRIu64 " %s%s", result_names[verdict->result], verdict->molecules, group_word,
           verdict->molecules == 1 ? "" : "s");
    if (verdict->malformed)
        printf(", %" PRIu64 " malformed", verdict->malformed);
    bool any = false;
    for (int e = 0; e < molecule->elements; e++)
        if (verdict->leftover[e]) {
            if (!any)
                printf("; %s:", verdict_leftover_word(verdict, molecule));
            printf("%s %" PRIu64 " %s", any ? "," : "", verdict->leftover[e], molecule->symbol[e]);
            any = true;
        }
}
