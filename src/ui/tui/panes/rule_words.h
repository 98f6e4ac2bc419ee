/* Each rule in plain words, which follow the formula and the scenario's labels. */
#ifndef UI_TUI_PANES_RULE_WORDS_H
#define UI_TUI_PANES_RULE_WORDS_H

#include "ui/scene/scene.h"
#include "ui/tui/draw/canvas.h"

/* What the rule asks, "two H and one O", or with `broken` what went wrong. A formula is put more
 * briefly if that makes it fit `width`. */
struct text_line rule_words(const struct scene *scene, enum rule rule, bool broken, int width);

/* A sentence that defines the rule. */
struct text_line rule_meaning(const struct scene *scene, enum rule rule);

/* What a challenge's player must do to break it, in lower case with no stop. */
struct text_line rule_goal(const struct scene *scene, enum rule rule);

#endif
