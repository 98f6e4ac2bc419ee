/* Presents a form as a `struct program`, like a compiled file or a built-in strategy. */
#ifndef PROGRAM_LANGUAGES_INTERPRETED_H
#define PROGRAM_LANGUAGES_INTERPRETED_H

#include "program/api/program.h"
#include "program/languages/form.h"
#include "program/languages/language.h"

/* Only in a child process, and once. The form must outlast it. */
const struct program *interpreted_load(struct form *form, const struct language *language,
                                       const struct problem *problem);

/* variables.c: the program's list_variables() and name_of(). */
void interpreted_list_variables(const struct water *water, struct parts *parts);
struct variable_name interpreted_name_of(const struct water *water, const struct name_query *query);

#endif
