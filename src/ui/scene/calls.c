/* What a completed call did, in words. A part's value is still the one from before the call. */
#include <errno.h>

#include "ui/scene/narrate.h"
#include "ui/scene/phrase.h"

static bool is_gate(const struct tracked_part *part)
{
    return part && part->shown.role == PART_GATE && part->shown.element != NO_ELEMENT;
}

/* "the O permit" where there is only one, else "an H permit". */
static struct scene_text permit(const struct scene *scene, const struct tracked_part *gate)
{
    const char *symbol = scene_molecule(scene)->symbol[gate->shown.element];
    if (gate->shown.size == 1 && !gate->began_empty)
        return phrase("the %s permit", symbol);
    return phrase("%s permit", phrase_a_symbol(symbol).text);
}

static struct scene_text takes_permit(const struct scene *scene, const struct tracked_part *gate)
{
    struct scene_text text = phrase("takes %s", permit(scene, gate).text);
    struct actor_name giver = phrase_name(scene, gate->taken.giver);
    const char *gave = gate->taken.returned ? "gave back" : "issued";
    if (gate->taken.reissued)
        gave = "reissued";
    if (gate->taken.timing == BEFORE_BONDING)
        phrase_add(&text, ", which %s %s before it had %sed", giver.text, gave, phrase_bond(scene));
    else if (gate->taken.timing == BEFORE_WHOLE)
        phrase_add(&text, ", which %s %s before its %s was whole", giver.text, gave,
                   scene->words.group);
    else if (gate->taken.timing == AFTER_OWN_BOND)
        phrase_add(&text, ", which %s %s once it had %sed", giver.text, gave, phrase_bond(scene));
    else if (gate->taken.giver.number)
        phrase_add(&text, ", which %s %s", giver.text, gave);
    else if (gate->shown.size > 1 && gate->shown.value == 1)
        phrase_add(&text, ", the last one free");
    else
        phrase_add(&text, " and passes the gate");
    return text;
}

/* A bare name does not say what it names; any other phrase does. */
static struct scene_text semaphore(const char *object)
{
    return phrase("%s%s", object[0] == '"' ? "semaphore " : "", object);
}

static struct scene_text takes(const struct scene *scene, const struct tracked_part *part,
                               const char *object)
{
    if (is_gate(part))
        return takes_permit(scene, part);
    if (part && part->shown.role == PART_SEMAPHORE)
        return phrase("takes one from %s", semaphore(object).text);
    return phrase("takes %s", object);
}

static struct scene_text gives(const struct scene *scene, const struct event *event,
                               const char *object)
{
    const struct tracked_part *part = part_find(scene, event->part);
    if (is_gate(part) && part->offered.reissued)
        return phrase("reissues %s from the barrier's action", permit(scene, part).text);
    if (is_gate(part))
        return phrase("%s %s", part->offered.returned ? "gives back" : "issues",
                      permit(scene, part).text);
    if (event->op == OP_SEM_POST && !(part && part->shown.role == PART_LOCK))
        return phrase("posts to %s", semaphore(object).text);
    if (part && part->taker.number && !actor_same(part->taker, event->thread))
        return phrase("frees %s, which %s took", object, phrase_name(scene, part->taker).text);
    return phrase("frees %s", object);
}

static struct scene_text fails(const struct event *event, const char *object)
{
    if (event->op == OP_RELOCK)
        return phrase("has %s again, and returns from a wait that timed out", object);
    if (event->value == ETIMEDOUT)
        return phrase("gives up waiting for %s: its time ran out", object);
    if (event->op == OP_SEM_TRYWAIT || event->op == OP_TRYLOCK)
        return phrase("tries %s, finds it taken, and goes on without it", object);
    return phrase("gets error %d from %s on %s", event->value, op_names[event->op], object);
}

static struct scene_text deed(const struct scene *scene, const struct event *event)
{
    const struct tracked_part *part = part_find(scene, event->part);
    struct scene_text named = phrase_object(scene, event->op, event->part, event->text);
    const char *object = named.text;
    if (event->value)
        return fails(event, object);

    switch (event->op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
        return part ? takes(scene, part, object)
                    : phrase("takes one from %s", semaphore(object).text);
    case OP_LOCK:
    case OP_TRYLOCK:
        return takes(scene, part, object);
    case OP_SEM_POST:
    case OP_UNLOCK:
        return gives(scene, event, object);
    case OP_SEM_GETVALUE:
        return phrase("reads the count of %s", object);
    case OP_COND_WAIT:
    case OP_RELOCK:
        return phrase("has the lock again and returns from its wait");
    case OP_SIGNAL:
        return phrase("signals %s", object);
    case OP_BROADCAST:
        return phrase("broadcasts on %s", object);
    case OP_BARRIER_WAIT:
        return phrase("is the last to reach %s", object);
    case OP_BARRIER_OPEN:
        return phrase("opens %s", object);
    case OP_BARRIER_RETURN:
        return phrase("is awake and goes on from %s", object);
    case OP_THREAD_START:
        return phrase("begins to run");
    case OP_THREAD_CREATE:
        return phrase("creates a thread");
    case OP_THREAD_JOIN:
        return phrase("joins a thread that has finished");
    case OP_READ:
        return phrase("reads %s", object);
    case OP_WRITE:
        return phrase("writes %s", object);
    case OP_ATOMIC:
        return phrase("uses %s atomically", object);
    case OP_YIELD:
        return phrase("pauses, so that others may run");
    default:
        return phrase("runs on");
    }
}

struct scene_text explain_call(const struct scene *scene, const struct event *event)
{
    return phrase("%s %s", phrase_name(scene, event->thread).text, deed(scene, event).text);
}
