/* The fold itself: what each kind of event does to a scene. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "ui/scene/narrate.h"

/* Copies of a scene go on to the same notes, so they share one log and a copy costs nothing. */
struct note_log {
    struct scene_note *items;
    size_t count, capacity, owners;
};

static struct note_log *log_new(const struct scene_note *items, size_t count)
{
    const struct note_log log = { memory_copy(items, count * sizeof *items), count, count, 1 };
    return memory_copy(&log, sizeof log);
}

static void log_release(struct note_log *log)
{
    if (--log->owners)
        return;
    free(log->items);
    free(log);
}

struct scene *scene_new(const struct rules_config *config, const struct scene_words *words)
{
    struct scene *scene = memory_new(1, sizeof *scene);
    scene->validator = validator_new(config, words->group);
    scene->notes = log_new(NULL, 0);
    scene->words = *words;
    scene->words.leader_action = words->leader_action ? words->leader_action : "lead";
    scene->status.acted.element = NO_ELEMENT;
    scene->status.broken = RULE_COUNT;
    scene->effects.posted = NO_STATION;
    design_begin(&scene->design);
    return scene;
}

struct scene *scene_copy(const struct scene *scene)
{
    struct scene *copy = memory_copy(scene, sizeof *scene);
    narrate_share_lines(copy);
    copy->validator = validator_copy(scene->validator);
    copy->slots = memory_copy(scene->slots, scene->slot_count * sizeof *scene->slots);
    copy->slot_capacity = scene->slot_count;
    copy->parts = memory_copy(scene->parts, scene->part_count * sizeof *scene->parts);
    copy->part_capacity = scene->part_count;
    copy->notes->owners++;
    copy->source_lines =
        memory_copy(scene->source_lines, scene->source_capacity * sizeof *scene->source_lines);
    for (int element = 0; element < MAX_ELEMENTS; element++) {
        struct backlog *backlog = &copy->backlogs[element];
        backlog->numbers = memory_copy(backlog->numbers, backlog->end * sizeof *backlog->numbers);
        backlog->capacity = backlog->end;
    }
    return copy;
}

void scene_free(struct scene *scene)
{
    if (!scene)
        return;
    narrate_free_lines(scene);
    validator_free(scene->validator);
    free(scene->slots);
    free(scene->parts);
    log_release(scene->notes);
    free(scene->source_lines);
    for (int element = 0; element < MAX_ELEMENTS; element++)
        free(scene->backlogs[element].numbers);
    free(scene);
}

const struct group *scene_latest_group(const struct scene *scene)
{
    uint64_t count = validator_group_count(scene->validator);
    return count ? validator_group(scene->validator, count) : NULL;
}

const struct group *forming_group(const struct scene *scene)
{
    const struct group *group = scene_latest_group(scene);
    return group && group->count < scene_molecule(scene)->size ? group : NULL;
}

static void begin_step(struct scene *scene, const struct event *event)
{
    struct scene_status *status = &scene->status;
    narrate_end_step(scene);
    if (status->at_rest && status->note_step == status->step)
        status->note = NULL; /* it was about the rest, which is now over */
    status->step = event->step;
    status->pause = PAUSE_NONE;
    status->at_rest = false;
    status->hung = false;
    scene->effects = (struct effects){ .posted = NO_STATION };
    memset(status->leftover, 0, sizeof status->leftover);
    if (event->thread.number)
        status->acted = event->thread;
}

/* A thread stands before a call, completes it, or falls asleep in it. */
static void reach_call(struct scene *scene, const struct event *event)
{
    struct slot *slot = slot_find(scene, event->kind == EVENT_CALL ? event->thread : event->atom);
    if (!slot)
        return;
    if (event->kind != EVENT_NEXT) {
        slot->retried = slot->thread.woken;
        slot->thread.woken = false;
    }
    slot->has_called |= event->kind == EVENT_CALL;
    slot_set_call(scene, slot, event);
    if (event->step && event->line > 0)
        scene->status.last_line = event->line;
    if (event->kind == EVENT_WAIT)
        slot_sleep(scene, slot);
    if (event->op == OP_BARRIER_WAIT || event->op == OP_BOND_BEGIN)
        slot_move(scene, slot, PLACE_ADMITTED);
}

static void begin_bond(struct scene *scene, struct slot *atom)
{
    const struct group *group = scene_latest_group(scene);
    if (atom) {
        fairness_finish(scene, atom);
        slot_move(scene, atom, PLACE_BONDING);
        atom->thread.group = group->number;
    }
    if (!forming_group(scene))
        fairness_group_full(scene, group);
}

/* An atom is gone once it has both left and bonded, in either order. */
static void close_if_done(struct scene *scene, struct slot *slot)
{
    const struct scene_thread *thread = &slot->thread;
    if (thread->left && (thread->place == PLACE_BONDED || thread->actor.element == NO_ELEMENT))
        slot_close(scene, slot);
}

static void apply_to_slot(struct scene *scene, struct slot *slot, const struct event *event)
{
    switch (event->kind) {
    case EVENT_WAKE:
        slot_wake(scene, slot);
        slot->thread.woken = true;
        break;
    case EVENT_BOND_END:
        slot_move(scene, slot, PLACE_BONDED);
        close_if_done(scene, slot);
        break;
    case EVENT_LEAVE:
        slot_leave(scene, slot);
        close_if_done(scene, slot);
        break;
    case EVENT_CANCEL:
        if (event->atom.element != NO_ELEMENT) {
            scene->status.cancelled[event->atom.element]++;
            fairness_finish(scene, slot);
        }
        part_forget_thread(scene, slot);
        slot_close(scene, slot);
        break;
    default:
        break;
    }
}

static void count_leftovers(struct scene *scene)
{
    memcpy(scene->status.leftover, validator_verdict(scene->validator)->leftover,
           sizeof scene->status.leftover);
}

const struct question *scene_question(const struct scene *scene, const struct event *event)
{
    const bool asks = event->kind == EVENT_NOTE && event->value >= NOTE_ASKS;
    return asks && scene->words.notes ? &scene->words.notes[event->value - NOTE_ASKS].question
                                      : NULL;
}

/* A scene that parts from its copies takes a log of its own. */
static void log_note(struct scene *scene, struct scene_note note)
{
    struct note_log *log = scene->notes;
    const size_t index = scene->note_count++;
    if (index < log->count) {
        const struct scene_note *logged = &log->items[index];
        if (logged->step == note.step && logged->micros == note.micros &&
            logged->text == note.text && logged->pause == note.pause &&
            logged->question == note.question)
            return;
        scene->notes = log_new(log->items, index);
        log_release(log);
        log = scene->notes;
    }
    log->items = memory_reserve(log->items, &log->capacity, index + 1, sizeof note);
    log->items[log->count++] = note;
}

static void add_note(struct scene *scene, const struct event *event)
{
    struct scene_status *status = &scene->status;
    log_note(scene, (struct scene_note){ event->step, event->micros, event->text, event->value,
                                         scene_question(scene, event) });
    status->note = event->text;
    status->note_step = event->step;
    if (event->value && status->pause == PAUSE_NONE)
        status->pause = PAUSE_NOTE;
}

static void fold(struct scene *scene, const struct event *event, rule_set broken)
{
    struct scene_status *status = &scene->status;
    struct slot *slot = slot_find(scene, event->atom);
    switch (event->kind) {
    case EVENT_ARRIVE:
        status->arrived[event->atom.element]++;
        fairness_arrive(scene, event->atom);
        slot_open(scene, event->atom);
        break;
    case EVENT_START:
        slot_open(scene, event->atom);
        break;
    case EVENT_NEXT:
    case EVENT_CALL:
    case EVENT_WAIT:
        reach_call(scene, event);
        break;
    case EVENT_BOND_BEGIN:
        begin_bond(scene, slot);
        break;
    case EVENT_LEAD:
        status->leader = event->thread;
        status->led = validator_group_count(scene->validator);
        break;
    case EVENT_NOTE:
        add_note(scene, event);
        break;
    case EVENT_REST:
        status->at_rest = true;
        status->hung = (broken & RULE_BIT(RULE_PROGRESS)) != 0;
        count_leftovers(scene);
        break;
    case EVENT_RACE:
        if (!status->faulty_lines[0]) {
            status->faulty_lines[0] = event->line;
            status->faulty_lines[1] = event->value;
        }
        break;
    case EVENT_CRASH:
        status->crashed = true;
        status->faulty_lines[0] = status->faulty_lines[1] = event->line;
        break;
    case EVENT_CLOSE:
        status->closed = true;
        break;
    case EVENT_END:
        status->ended = true;
        count_leftovers(scene);
        break;
    default:
        if (slot)
            apply_to_slot(scene, slot, event);
    }
    part_apply_event(scene, event);
    stations_apply_event(scene, event);
}

static void note_broken(struct scene *scene, rule_set fresh)
{
    struct scene_status *status = &scene->status;
    scene->broken |= fresh;
    fresh &= validator_verdict(scene->validator)->required;
    if (!fresh)
        return;
    status->pause = PAUSE_BROKEN;
    if (status->broken == RULE_COUNT) {
        status->broken = (enum rule)__builtin_ctz(fresh);
        status->broken_at = status->step;
    }
}

void scene_apply(struct scene *scene, const struct event *event)
{
    if (event->step != scene->status.step)
        begin_step(scene, event);
    scene->status.micros = event->micros;

    rule_set broken = validator_apply(scene->validator, event);
    rule_set fresh = broken & ~scene->broken;
    if (!scene->muted)
        narrate_before(scene, event);
    fold(scene, event, broken);
    note_broken(scene, fresh);
    if (!scene->muted)
        narrate_after(scene, event, fresh);
}

void scene_mute(struct scene *scene, bool muted)
{
    scene->muted = muted;
}

struct verdict scene_verdict(const struct scene *scene)
{
    struct verdict verdict = *validator_verdict(scene->validator);
    for (int rule = 0; scene->status.crashed && rule < RULE_COUNT; rule++)
        if (verdict.rules[rule] == RULE_OK)
            verdict.rules[rule] = RULE_UNCHECKED;
    return verdict;
}

const struct validator *scene_validator(const struct scene *scene)
{
    return scene->validator;
}

const struct molecule *scene_molecule(const struct scene *scene)
{
    return &validator_config(scene->validator)->molecule;
}

const struct scene_words *scene_words(const struct scene *scene)
{
    return &scene->words;
}

const struct scene_status *scene_status(const struct scene *scene)
{
    return &scene->status;
}

size_t scene_notes(const struct scene *scene, const struct scene_note **notes)
{
    *notes = scene->notes->items;
    return scene->note_count;
}
