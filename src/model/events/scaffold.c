#include "model/events/scaffold.h"

#include <string.h>

#include "base/text.h"

const char *const scaffold_names[SCAFFOLD_COUNT] = {
    [SCAFFOLD_SET_UP] = "the end of main()'s set-up",
    [SCAFFOLD_MAIN_STOPS] = "the end of the run",
    [SCAFFOLD_ATOM_START] = "main()'s start of an atom",
    [SCAFFOLD_ARGUMENT] = "its argument",
    [SCAFFOLD_WHOLE_BOND] = "its turn to make a molecule",
};

enum scaffold scaffold_of(const struct event *event)
{
    if (!event->text)
        return SCAFFOLD_NONE;
    /* A started thread may get its argument in a block, which it frees before its first line. */
    if (event->frees && !event->line && event->thread.element == NO_ELEMENT &&
        text_starts_with(event->text, "heap memory"))
        return SCAFFOLD_ARGUMENT;
    for (enum scaffold scaffold = SCAFFOLD_NONE + 1; scaffold < SCAFFOLD_COUNT; scaffold++)
        if (strcmp(event->text, scaffold_names[scaffold]) == 0)
            return scaffold;
    return SCAFFOLD_NONE;
}
