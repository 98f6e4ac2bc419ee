#include "model/events/actor.h"

#include <inttypes.h>
#include <stdio.h>

struct actor_name actor_name(const struct molecule *molecule, struct actor actor)
{
    const char *prefix = "T";
    if (actor.element != NO_ELEMENT)
        prefix = molecule->symbol[actor.element];
    else if (molecule_element(molecule, "T") >= 0)
        prefix = "Thread";

    struct actor_name name;
    if (actor.number)
        snprintf(name.text, sizeof name.text, "%s%" PRIu32, prefix, actor.number);
    else
        snprintf(name.text, sizeof name.text, "%s?", prefix);
    return name;
}
