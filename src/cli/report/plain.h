/* Narration and verdicts for people to read, on standard output. */
#ifndef CLI_REPORT_PLAIN_H
#define CLI_REPORT_PLAIN_H

#include "ui/scene/scene.h"

/* Print the scene's lines from *printed on, and advance it. */
void report_narration(const struct scene *scene, uint64_t *printed);

/* The rules that held, those not checked, and each broken one with its cause. */
void report_rules(const struct verdict *verdict);

/* "pass: 1 molecule; left over: 1 H", with no newline. */
void report_totals(const struct molecule *molecule, const char *group_word,
                   const struct verdict *verdict);

#endif
