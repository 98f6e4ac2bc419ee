/* Why a thread waits, and how things stand at rest. Each reason is read off the scene, so it is
 * true under any strategy. */
#include <inttypes.h>

#include "base/text.h"
#include "ui/scene/narrate.h"
#include "ui/scene/phrase.h"

/* The atoms that are in no full group: the first few, and how many of each element. */
struct leftovers {
    struct actor first[NAMES_SHOWN + 1];
    size_t count;
    uint32_t of[MAX_ELEMENTS];
};

static struct leftovers find_leftovers(const struct scene *scene)
{
    struct leftovers leftovers = { 0 };
    const size_t room = NAMES_SHOWN + 1;
    const struct group *forming = forming_group(scene);
    for (int i = 0; forming && i < forming->count; i++, leftovers.count++) {
        if (leftovers.count < room)
            leftovers.first[leftovers.count] = forming->members[i];
        leftovers.of[forming->members[i].element]++;
    }
    for (int element = 0; element < MAX_ELEMENTS; element++) {
        size_t used = leftovers.count < room ? leftovers.count : room;
        leftovers.count += list_read(scene, scene->unreleased[element], BY_WAIT,
                                     leftovers.first + used, room - used);
        leftovers.of[element] += scene->unreleased[element].count;
    }
    return leftovers;
}

static struct scene_text gate_reason(const struct scene *scene, const struct tracked_part *gate)
{
    size_t out = gate->holder_count;
    if (gate->began_empty)
        return phrase("it stays shut until another thread issues a permit");
    if (!out)
        return phrase("it has no permit to give");
    for (size_t i = 0; i < out; i++) {
        const struct slot *holder = slot_find(scene, gate->holders[i]);
        if (!holder || holder->thread.left)
            return phrase("%s has left, and its permit has not come back",
                          phrase_name(scene, gate->holders[i]).text);
    }
    struct scene_text holders = phrase_names(scene, gate->holders, out);
    if (out == 1)
        return phrase("%s holds the only permit", holders.text);
    if (out == 2)
        return phrase("%s hold both permits", holders.text);
    return phrase("%s hold all %zu permits", holders.text, out);
}

static struct scene_text lock_reason(const struct scene *scene, const struct tracked_part *lock,
                                     struct actor waiter)
{
    if (!lock->holder_count)
        return phrase("it is not free");
    if (part_held_by(lock, waiter))
        return phrase("it holds that lock itself");
    if (lock->holder_count > 1)
        return phrase("%s hold it for reading",
                      phrase_names(scene, lock->holders, lock->holder_count).text);
    const struct slot *holder = slot_find(scene, lock->holders[0]);
    return phrase(holder && !holder->thread.left ? "%s holds it" : "%s took it and has left",
                  phrase_name(scene, lock->holders[0]).text);
}

/* The members of a sleeper's group, if that is full, who have not come to sleep beside it. */
static struct scene_text absent_partners(const struct scene *scene, const struct slot *sleeper)
{
    const struct group *group = validator_group(scene->validator, sleeper->thread.group);
    struct actor absent[MAX_GROUP_SIZE] = { 0 };
    size_t count = 0;
    for (int i = 0; group && group != forming_group(scene) && i < group->count; i++) {
        const struct scene_thread *member = scene_thread(scene, group->members[i]);
        if (member && !(member->asleep && member->part == sleeper->thread.part))
            absent[count++] = member->actor;
    }
    return phrase_names(scene, absent, count);
}

/* A barrier counts threads, whatever they are. It needs one element rather than another only when
 * it is the size of a group and those in it keep the gates shut behind them. */
static struct scene_text barrier_reason(const struct scene *scene,
                                        const struct tracked_part *barrier,
                                        const struct slot *sleeper)
{
    if (sleeper->round != barrier->round)
        return phrase("all are there, and it is about to open");

    uint32_t counts[MAX_ELEMENTS] = { 0 };
    int there = 0;
    bool unguarded = barrier->shown.element == NO_ELEMENT &&
                     sleeper->thread.place < PLACE_BONDING && !sleeper->has_called;
    bool gated = barrier->shown.size == scene_molecule(scene)->size;
    const struct slot *slot = slot_linked(scene, barrier->sleepers.last);
    for (; slot && slot->round == barrier->round && there < barrier->shown.size; there++) {
        struct actor actor = slot->thread.actor;
        gated = gated && actor.element != NO_ELEMENT && came_through_gate(scene, actor);
        if (gated)
            counts[actor.element]++;
        slot = slot_linked(scene, slot->links[BY_SLEEP].previous);
    }

    struct scene_text text =
        phrase("%d of %d %s there", there, barrier->shown.size, there == 1 ? "is" : "are");
    struct scene_text lack = absent_partners(scene, sleeper);
    if (!lack.text[0])
        lack = phrase_lack(scene, counts, true);
    if (gated && lack.text[0])
        phrase_add(&text, "; it needs %s", lack.text);
    else if (unguarded)
        phrase_add(&text, "; any thread counts");
    return text;
}

/* "both H places are taken", if a count of those inside has reached its element's share. */
static struct scene_text places_taken(const struct scene *scene, const struct scene_part *part)
{
    const struct molecule *molecule = scene_molecule(scene);
    if (part->role != PART_INSIDE || part->element == NO_ELEMENT ||
        part->value != molecule->need[0][part->element])
        return (struct scene_text){ "" };
    const char *symbol = molecule->symbol[part->element];
    if (part->value == 1)
        return phrase("the %s place is taken", symbol);
    if (part->value == 2)
        return phrase("both %s places are taken", symbol);
    return phrase("all %d %s places are taken", part->value, symbol);
}

/* The group that is forming, if it can take no more of this element. */
static const struct group *group_without_room(const struct scene *scene, int element)
{
    const struct group *forming = forming_group(scene);
    if (!forming || forming->malformed || element == NO_ELEMENT)
        return NULL;
    uint32_t counts[MAX_ELEMENTS] = { 0 };
    counts[element]++;
    for (int i = 0; i < forming->count; i++)
        counts[forming->members[i].element]++;
    return rules_fits(scene_molecule(scene), counts) ? NULL : forming;
}

/* The solution's own test is out of sight, so this gives the facts that it could have tested: the
 * counters of the atom's element until it has bonded, and the common ones afterwards. */
static struct scene_text condition_facts(const struct scene *scene, const struct slot *slot)
{
    const bool unbonded = slot->thread.place < PLACE_BONDING;
    const int element = unbonded ? slot->thread.actor.element : NO_ELEMENT;
    struct scene_text lack = phrase_lack(scene, find_leftovers(scene).of, false);
    const struct group *sated = group_without_room(scene, element);
    if (sated && !part_count_role(scene, PART_INSIDE))
        return phrase("; %s %" PRIu64 " has no place left for %s", scene->words.group,
                      sated->number, phrase_atoms(scene, element, 1).text);
    if (lack.text[0] && unbonded && !part_count_role(scene, PART_INSIDE))
        return phrase("; the next %s lacks %s", scene->words.group, lack.text);

    struct scene_text facts = { "" };
    for (size_t i = 0; i < scene->part_count; i++) {
        const struct scene_part *part = &scene->parts[i].shown;
        if (!role_is_counter(part->role) || part->element != element)
            continue;
        phrase_add(&facts, "%s %s is %d", facts.text[0] ? "," : ";", part->name, part->value);
        const struct scene_text taken = places_taken(scene, part);
        if (taken.text[0])
            phrase_add(&facts, ": %s", taken.text);
    }
    return facts;
}

static struct scene_text place_in_queue(const struct scene *scene, const struct slot *slot)
{
    const int element = (int)slot->thread.actor.element;
    const struct slot *front = slot_linked(scene, scene->queues[element].first);
    return phrase(": it is number %" PRIu64 " in the %s queue", slot->ticket - front->ticket + 1,
                  scene_molecule(scene)->symbol[element]);
}

/* "at the H gate", "for the lock", "on \"changed\"". */
static struct scene_text where(const struct scene *scene, const struct scene_thread *thread)
{
    if (thread->op == OP_THREAD_JOIN)
        return phrase("for another thread to finish");
    const struct scene_part *part = scene_part(scene, thread->part);
    const char *preposition = "on";
    if (thread->op == OP_BARRIER_WAIT || (part && part->role <= PART_SEMAPHORE))
        preposition = "at";
    else if (thread->op == OP_LOCK || thread->op == OP_RELOCK || op_uses_rwlock(thread->op) ||
             (part && part->role == PART_LOCK))
        preposition = "for";
    return phrase("%s %s", preposition,
                  phrase_object(scene, thread->op, thread->part, thread->object).text);
}

static struct scene_text why(const struct scene *scene, const struct slot *slot)
{
    const struct tracked_part *part = part_find(scene, slot->thread.part);
    if (slot->thread.op == OP_COND_WAIT)
        return condition_facts(scene, slot);
    if (!part && slot->ticket)
        return place_in_queue(scene, slot);
    if (!part)
        return phrase("%s", slot->thread.op == OP_SEM_WAIT ? " until another thread posts it" : "");
    if (part->shown.role == PART_BARRIER)
        return phrase(": %s", barrier_reason(scene, part, slot).text);
    if (slot->thread.more_permits && slot->thread.more_permits >= part->shown.value)
        return phrase("; it needs %d permits at once, and finds %d", slot->thread.more_permits + 1,
                      part->shown.value);
    if (part->shown.value > 0 && slot->awaits_turn)
        return phrase(", which is fair: a thread that was signalled is ahead of it");
    if (part->shown.value > 0 && !part->holder_count)
        return phrase(", which is free, but it has not been woken");
    if (part->shown.role == PART_LOCK)
        return phrase("; %s", lock_reason(scene, part, slot->thread.actor).text);
    if (part->shown.value > 0)
        return phrase(", which is open, but it has not been woken");
    if (part->shown.role == PART_GATE || !part->began_empty)
        return phrase("; %s", gate_reason(scene, part).text);
    if (part->taker.number && !actor_same(part->taker, slot->thread.actor))
        return phrase("; %s took its last permit", phrase_name(scene, part->taker).text);
    return phrase("; it has no permit until another thread posts one");
}

static struct scene_text sleeping(const struct scene *scene, const struct slot *slot)
{
    return phrase("%s waits %s%s.", phrase_name(scene, slot->thread.actor).text,
                  where(scene, &slot->thread).text, why(scene, slot).text);
}

struct scene_text explain_wait(const struct scene *scene, const struct slot *slot)
{
    const struct tracked_part *part = part_find(scene, slot->thread.part);
    struct actor_name name = phrase_name(scene, slot->thread.actor);
    if (slot->thread.op == OP_COND_WAIT)
        return phrase("%s unlocks and waits %s%s.", name.text, where(scene, &slot->thread).text,
                      why(scene, slot).text);
    if (!slot->retried || slot->awaits_turn || !part || !part->taker.number)
        return sleeping(scene, slot);
    if (slot->thread.op == OP_RELOCK)
        return phrase("%s is awake, but must wait %s%s.", name.text,
                      where(scene, &slot->thread).text, why(scene, slot).text);
    return phrase(
        "%s wakes, but %s took %s first.", name.text, phrase_name(scene, part->taker).text,
        part->shown.role <= PART_SEMAPHORE
            ? "the permit"
            : phrase_object(scene, slot->thread.op, slot->thread.part, slot->thread.object).text);
}

static struct scene_text intent(const struct scene *scene, const struct scene_thread *thread)
{
    struct scene_text object = phrase_object(scene, thread->op, thread->part, thread->object);
    switch (thread->op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_LOCK:
    case OP_TRYLOCK:
        return phrase("try %s%s", object.text, thread->woken ? " again" : "");

    case OP_COND_WAIT:
    case OP_BARRIER_WAIT:
        return phrase("wait %s", where(scene, thread).text);

    case OP_BOND_BEGIN:
        return phrase("%s",
                      thread->actor.element == NO_ELEMENT ? "begin a release" : phrase_bond(scene));
    case OP_BOND_END:
        return phrase("finish %sing", phrase_bond(scene));
    case OP_LEAD:
        return phrase("%s", scene->words.leader_action);
    default:
        return explain_op(thread->op, false, object.text);
    }
}

struct scene_text scene_explain(const struct scene *scene, struct actor actor)
{
    const struct slot *slot = slot_find(scene, actor);
    struct actor_name name = phrase_name(scene, actor);
    if (!slot)
        return phrase("%s has left.", name.text);
    if (slot->thread.left)
        return phrase("%s's thread has returned; another thread must release it.", name.text);
    if (slot->thread.asleep)
        return sleeping(scene, slot);
    return phrase("%s %s about to %s.", name.text, slot->thread.woken ? "was woken, and is" : "is",
                  intent(scene, &slot->thread).text);
}

struct scene_text scene_leading(const struct scene *scene)
{

    return phrase("%s %s", phrase_name(scene, scene->status.leader).text,
                  phrase_verb_s(scene->words.leader_action).text);
}

/* At rest, a thread that is awake is going round a loop. */
static const char *polling(const struct scene *scene)
{
    const struct slot *slot = slot_linked(scene, scene->running.first);
    while (slot && slot->thread.asleep)
        slot = slot_linked(scene, slot->links[BY_AGE].next);
    return slot && (scene->broken & RULE_BIT(RULE_SPIN)) ? ", but for polling that leads nowhere"
                                                         : "";
}

struct scene_text explain_rest(const struct scene *scene)
{
    struct leftovers leftovers = find_leftovers(scene);
    if (!leftovers.count)
        return phrase("At rest%s: %s.", polling(scene),
                      validator_group_count(scene->validator) ? "nobody is left over"
                                                              : "nobody has arrived yet");

    bool one = leftovers.count == 1;
    struct scene_text text = phrase("At rest%s. %s %s", polling(scene),
                                    phrase_names(scene, leftovers.first, leftovers.count).text,
                                    one ? "is a leftover" : "are leftovers");
    struct scene_text lack = phrase_lack(scene, leftovers.of, false);
    if (lack.text[0])
        phrase_add(&text, ": %s %s for %s", one ? "it lacks" : "they lack", lack.text,
                   phrase_a_word(scene->words.group).text);
    phrase_add(&text, ".");
    return text;
}

static struct scene_text where_stuck(const struct scene *scene, const struct scene_thread *thread)
{
    const struct scene_text place = where(scene, thread);
    return text_starts_with(place.text, "for ") ? phrase("waiting %s", place.text) : place;
}

/* For the author of a file, which is the only kind of solution that is checked for races. */
static struct scene_text at_lines(const struct scene *scene, const struct actor *threads,
                                  size_t count)
{
    struct scene_text text = { "" };
    const bool own_file = validator_config(scene->validator)->checked & RULE_BIT(RULE_RACE);
    for (size_t i = 0; own_file && i < count && i <= NAMES_SHOWN; i++) {
        const int line = scene_thread(scene, threads[i])->line;
        size_t first = 0;
        while (scene_thread(scene, threads[first])->line != line)
            first++;
        if (first == i)
            phrase_add(&text, " %s line %d", i ? "and" : "at", line);
    }
    return text;
}

struct scene_text explain_hang(const struct scene *scene)
{
    if (!scene->running.count)
        return phrase("Every thread has returned, so nothing more can happen.");
    struct scene_text text =
        phrase("A hang: no thread can %s.",
               scene->broken & RULE_BIT(RULE_SPIN) ? "get any further" : "move");
    struct actor first[NAMES_SHOWN + 1];
    size_t untold = scene->running.count;
    for (size_t i = 0; i < scene->part_count; i++) {
        size_t count = scene_sleepers(scene, (int)i, first, NAMES_SHOWN + 1);
        if (!count)
            continue;
        untold -= count;
        if (!scene_thread(scene, first[0])->line) /* a main() that has set up */
            continue;
        phrase_add(&text, " %s %s stuck %s%s.", phrase_names(scene, first, count).text,
                   count == 1 ? "is" : "are",
                   where_stuck(scene, scene_thread(scene, first[0])).text,
                   at_lines(scene, first, count).text);
    }

    /* The rest spin, or sleep on objects of their own. */
    const struct slot *slot = slot_linked(scene, scene->running.first);
    for (size_t told = 0; slot && untold && told < NAMES_SHOWN;
         slot = slot_linked(scene, slot->links[BY_AGE].next)) {
        const struct scene_thread *thread = &slot->thread;
        if (thread->asleep && thread->part != NO_PART)
            continue;
        untold--;
        if (thread->asleep && !thread->line)
            continue;
        phrase_add(&text, " %s is stuck %s.", phrase_name(scene, thread->actor).text,
                   thread->asleep ? phrase("%s%s", where_stuck(scene, thread).text,
                                           at_lines(scene, &thread->actor, 1).text)
                                        .text
                                  : phrase("in a loop at line %d", thread->line).text);
        told++;
    }
    if (untold)
        phrase_add(&text, " So %s %zu more.", untold == 1 ? "is" : "are", untold);
    return text;
}
