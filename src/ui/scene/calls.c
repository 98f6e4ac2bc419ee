/* What a completed call did, in words. A part's value is still the one from before the call. */
#include <errno.h>
#include <string.h>

#include "base/memory.h"
#include "ui/scene/narrate.h"
#include "ui/scene/phrase.h"

/* How a call is worded before and after it happens. "%s" stands for its object. */
static const struct wording {
    const char *intent, *done;
} wordings[] = {
    [OP_SEM_POST] = { "post to %s", NULL },
    [OP_UNLOCK] = { "free %s", NULL },
    [OP_RDLOCK] = { "take %s for reading", "takes %s for reading" },
    [OP_TRYRDLOCK] = { "try %s for reading", "takes %s for reading" },
    [OP_WRLOCK] = { "take %s for writing", "takes %s for writing" },
    [OP_TRYWRLOCK] = { "try %s for writing", "takes %s for writing" },
    [OP_RWUNLOCK] = { "let go of %s", "lets go of %s" },
    [OP_SEM_GETVALUE] = { "read %s", "reads the count of %s" },
    [OP_COND_WAIT] = { NULL, "has the lock again and returns from its wait" },
    [OP_RELOCK] = { "take its lock again", "has the lock again and returns from its wait" },
    [OP_SIGNAL] = { "signal %s", "signals %s" },
    [OP_BROADCAST] = { "broadcast on %s", "broadcasts on %s" },
    [OP_BARRIER_WAIT] = { NULL, "is the last to reach %s" },
    [OP_BARRIER_OPEN] = { "open %s", "opens %s" },
    [OP_BARRIER_RETURN] = { "go on from %s", "is awake and goes on from %s" },
    [OP_THREAD_START] = { NULL, "begins to run" },
    [OP_THREAD_CREATE] = { NULL, "creates a thread" },
    [OP_THREAD_JOIN] = { NULL, "joins a thread that has finished" },
    [OP_READ] = { "read %s", "reads %s" },
    [OP_WRITE] = { "write %s", "writes %s" },
    [OP_ATOMIC] = { NULL, "uses %s atomically" },
    [OP_YIELD] = { NULL, "pauses, so that others may run" },
};

struct scene_text explain_op(enum op op, bool done, const char *object)
{
    const struct wording row = op < ARRAY_LEN(wordings) ? wordings[op] : (struct wording){ 0 };
    const char *text = done ? row.done : row.intent;
    if (!text)
        return phrase(done ? "runs on" : "run on");
    const char *gap = strstr(text, "%s");
    return gap ? phrase("%.*s%s%s", (int)(gap - text), text, object, gap + 2) : phrase("%s", text);
}

/* Only a built-in strategy can say that a semaphore is one element's gate. A user's is named, since
 * another element may yet come to it. */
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

/* Whether it is worth saying how early a permit came back: not if both elements share them. */
static bool serves_one_element(const struct scene *scene, const struct tracked_part *part)
{
    const int station = design_station_of(&scene->design, (int)(part - scene->parts));
    return station != NO_STATION && station_element(&scene->design.stations[station]) != NO_ELEMENT;
}

static struct scene_text takes_permit(const struct scene *scene, const struct tracked_part *gate,
                                      const char *object)
{
    struct scene_text text = is_gate(gate) ? phrase("takes %s", permit(scene, gate).text)
                                           : phrase("takes a permit from %s", object);
    const enum post_timing timing = serves_one_element(scene, gate) ? gate->taken.timing : IN_TIME;
    struct actor_name giver = phrase_name(scene, gate->taken.giver);
    const char *gave = gate->taken.returned ? "gave back" : "issued";
    if (gate->taken.reissued)
        gave = "reissued";
    if (timing == BEFORE_BONDING)
        phrase_add(&text, ", which %s %s before it had %sed", giver.text, gave, phrase_bond(scene));
    else if (timing == BEFORE_WHOLE)
        phrase_add(&text, ", which %s %s before its %s was whole", giver.text, gave,
                   scene->words.group);
    else if (timing == AFTER_OWN_BOND)
        phrase_add(&text, ", which %s %s once it had %sed", giver.text, gave, phrase_bond(scene));
    else if (gate->taken.giver.number)
        phrase_add(&text, ", which %s %s", giver.text, gave);
    else if (gate->shown.size > 1 && gate->shown.value == 1)
        phrase_add(&text, ", the last one free");
    else if (is_gate(gate))
        phrase_add(&text, " and passes the gate");
    return text;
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
        return phrase(part && part->offered.returned ? "gives its permit back to %s"
                                                     : "posts a permit to %s",
                      object);
    if (part && part->taker.number && !actor_same(part->taker, event->thread))
        return phrase("frees %s, which %s took", object, phrase_name(scene, part->taker).text);
    return phrase("frees %s", object);
}

static struct scene_text fails(const struct event *event, const char *object)
{
    if (event->op == OP_RELOCK)
        return phrase("has %s again, and returns from a wait that timed out", object);
    if (event->op == OP_ATOMIC)
        return phrase("tries a weak compare-and-swap on %s, which fails without cause, as C allows",
                      object);
    if (event->value == ETIMEDOUT)
        return phrase("gives up waiting for %s: its time ran out", object);
    if (event->value == EINTR)
        return phrase("tries %s, and fails without cause, as C++ allows", object);
    if (op_tries(event->op))
        return phrase("tries %s, finds it taken, and goes on without it", object);
    return phrase("gets error %d from %s on %s", event->value, op_names[event->op], object);
}

static struct scene_text uses_atomic(enum atomic_effect effect, const char *object)
{
    switch (effect) {
    case ATOMIC_READ:
        return phrase("reads %s atomically", object);
    case ATOMIC_WROTE:
        return phrase("writes %s atomically", object);
    case ATOMIC_SWAPPED:
        return phrase("finds %s as it expected, and swaps it", object);
    case ATOMIC_DID_NOT_SWAP:
        return phrase("finds %s not as it expected, so its swap fails", object);
    default:
        return explain_op(OP_ATOMIC, true, object);
    }
}

static struct scene_text call_effect(const struct scene *scene, const struct event *event)
{
    const struct tracked_part *part = part_find(scene, event->part);
    struct scene_text named = phrase_object(scene, event->op, event->part, event->text);
    const char *object = named.text;
    if (event->value)
        return fails(event, object);
    if (event->frees)
        return phrase("frees the block that holds %s", object);
    if (event->more_permits)
        return phrase(event->op == OP_SEM_POST ? "posts %d permits to %s"
                                               : "takes %d permits from %s",
                      event->more_permits + 1, object);

    switch (event->op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_LOCK:
    case OP_TRYLOCK:
        if (part && part->shown.role != PART_LOCK)
            return takes_permit(scene, part, object);
        if (!part && (event->op == OP_SEM_WAIT || event->op == OP_SEM_TRYWAIT))
            return phrase("takes a permit from %s", object);
        return phrase("takes %s", object);
    case OP_SEM_POST:
    case OP_UNLOCK:
        return gives(scene, event, object);
    case OP_ATOMIC:
        return uses_atomic(event->atomic, object);
    default:
        return explain_op(event->op, true, object);
    }
}

struct scene_text explain_call(const struct scene *scene, const struct event *event)
{
    return phrase("%s %s", phrase_name(scene, event->thread).text, call_effect(scene, event).text);
}

static const char *scaffold_effect(const struct event *event, enum scaffold scaffold)
{
    const bool sleeps = event->kind == EVENT_WAIT;
    switch (scaffold) {
    case SCAFFOLD_SET_UP:
        if (event->op == OP_SEM_POST)
            return "has set up, so the atoms may arrive";
        return sleeps ? "waits for main() to set up" : "sees that main() has set up";
    case SCAFFOLD_MAIN_STOPS:
        return "goes no further: h2oviz does not run the rest of it";
    case SCAFFOLD_ATOM_START:
        if (event->thread.element == NO_ELEMENT)
            return "goes on starting atoms";
        return sleeps ? "waits for main() to start it" : "is started by main()";
    case SCAFFOLD_WHOLE_BOND:
        if (event->op == OP_UNLOCK)
            return "has released a whole molecule";
        return sleeps ? "waits its turn to make a molecule" : "begins to make a whole molecule";
    default:
        return "takes its argument";
    }
}

struct scene_text explain_scaffold(const struct scene *scene, const struct event *event,
                                   enum scaffold scaffold)
{
    return phrase("%s %s", phrase_name(scene, event->thread).text,
                  scaffold_effect(event, scaffold));
}
