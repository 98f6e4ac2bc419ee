#include "catalog/catalog.h"

#include <stdio.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"

/* name, file and program, correct, abilities, summary */
#define STRATEGIES(X)                                                                              \
    X("barrier", barrier, true, LEADS_ANY, "Permits, then a barrier before and after the bond")    \
    X("no-gates", no_gates, false, 0, "A barrier alone: any three atoms will do")

#define DECLARE(name, file, ...) extern const struct program strategy_##file;
STRATEGIES(DECLARE)

#define ROW(name, file, ...) { name, #file ".c", &strategy_##file, __VA_ARGS__ },
static const struct strategy strategies[] = { STRATEGIES(ROW) };

const struct strategy *catalog_at(size_t index)
{
    return index < ARRAY_LEN(strategies) ? &strategies[index] : NULL;
}

const struct strategy *catalog_find(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        if (strcmp(strategies[i].name, name) == 0)
            return &strategies[i];
    return NULL;
}

struct strategy_names catalog_names(void)
{
    struct strategy_names list = { { NULL } };
    _Static_assert(ARRAY_LEN(strategies) < ARRAY_LEN(list.names), "room for the final NULL");
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        list.names[i] = strategies[i].name;
    return list;
}

bool catalog_check(const char *name, unsigned abilities, const struct recipe *recipe,
                   struct error *error)
{
    unsigned wanted = recipe->molecule.compositions > 1 ? FORMS_GROUPS : 0;
    if (recipe->has_leader)
        wanted |= recipe->leader_element == NO_ELEMENT ? LEADS_ANY : LEADS_ELEMENT;
    const unsigned lacking = wanted & ~abilities;
    if (!lacking)
        return true;

    char able[256] = "";
    for (size_t i = 0; i < ARRAY_LEN(strategies); i++)
        if ((strategies[i].abilities & wanted) == wanted)
            snprintf(able + strlen(able), sizeof able - strlen(able), "%s%s", *able ? ", " : "",
                     strategies[i].name);
    const char *task = "form groups of several compositions";
    if (!(lacking & FORMS_GROUPS))
        task = lacking & LEADS_ANY ? "give a group a leader" : "choose the leader's element";
    return error_set(error, "%s cannot %s; these can: %s", name, task, able);
}

char *catalog_source(const struct strategy *strategy)
{
    const struct embedded *file = embedded_sources;
    while (strcmp(file->name, strategy->file) != 0)
        file++;
    char *text = memory_string(file->text);
    char *end = strstr(text, "STRATEGY(");
    while (end && end > text && !(end[-1] == '\n' && *end == '\n'))
        end--;
    if (end)
        *end = '\0';
    return text;
}
