/* The fold itself: what each kind of event does to a scene. */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "scene/narrate.h"

struct scene *scene_new(const struct rules_config *config, const struct scene_words *words)
{
    struct scene *scene = memory_new(1, sizeof *scene);
    scene->validator = validator_new(config, words->group);
    scene->words = *words;
    scene->status.acted.element = NO_ELEMENT;
    scene->status.broken = RULE_COUNT;
    return scene;
}

static void *copy_items(const void *items, size_t count, size_t size)
{
    return count ? memory_copy(items, count * size) : NULL;
}

struct scene *scene_copy(const struct scene *scene)
{
    struct scene *copy = memory_copy(scene, sizeof *scene);
    copy->validator = validator_copy(scene->validator);
    copy->seats = copy_items(scene->seats, scene->seat_count, sizeof *scene->seats);
    copy->seat_capacity = scene->seat_count;
    copy->parts = copy_items(scene->parts, scene->part_count, sizeof *scene->parts);
    copy->part_capacity = scene->part_count;
    copy->source_lines =
        copy_items(scene->source_lines, scene->source_capacity, sizeof *scene->source_lines);
    for (int element = 0; element < MAX_ELEMENTS; element++) {
        struct backlog *backlog = &copy->backlogs[element];
        backlog->numbers = copy_items(backlog->numbers, backlog->end, sizeof *backlog->numbers);
        backlog->capacity = backlog->end;
    }
    return copy;
}

void scene_free(struct scene *scene)
{
    if (!scene)
        return;
    validator_free(scene->validator);
    free(scene->seats);
    free(scene->parts);
    free(scene->source_lines);
    for (int element = 0; element < MAX_ELEMENTS; element++)
        free(scene->backlogs[element].numbers);
    free(scene);
}

static const struct group *latest_group(const struct scene *scene)
{
    uint64_t count = validator_group_count(scene->validator);
    return count ? validator_group(scene->validator, count) : NULL;
}

const struct group *forming_group(const struct scene *scene)
{
    const struct group *group = latest_group(scene);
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
    memset(status->leftover, 0, sizeof status->leftover);
    if (event->thread.number)
        status->acted = event->thread;
}

/* A thread stands before a call, completes it, or falls asleep in it. */
static void reach_call(struct scene *scene, const struct event *event)
{
    struct seat *seat = seat_find(scene, event->kind == EVENT_CALL ? event->thread : event->atom);
    if (!seat)
        return;
    if (event->kind != EVENT_NEXT) {
        seat->retried = seat->thread.woken;
        seat->thread.woken = false;
    }
    seat->has_called |= event->kind == EVENT_CALL;
    seat_stand(scene, seat, event);
    if (event->step && event->line > 0)
        scene->status.last_line = event->line;
    if (event->kind == EVENT_WAIT)
        seat_sleep(scene, seat);
    if (event->op == OP_BARRIER_WAIT || event->op == OP_BOND_BEGIN)
        seat_move(scene, seat, PLACE_ADMITTED);
}

static void begin_bond(struct scene *scene, struct seat *atom)
{
    const struct group *group = latest_group(scene);
    if (atom) {
        service_finish(scene, atom);
        seat_move(scene, atom, PLACE_BONDING);
        atom->thread.group = group->number;
    }
    if (!forming_group(scene))
        service_group_full(scene, group);
}

/* An atom is gone once it has both left and bonded, in either order. */
static void close_if_done(struct scene *scene, struct seat *seat)
{
    const struct scene_thread *thread = &seat->thread;
    if (thread->left && (thread->place == PLACE_BONDED || thread->actor.element == NO_ELEMENT))
        seat_close(scene, seat);
}

static void apply_to_seat(struct scene *scene, struct seat *seat, const struct event *event)
{
    switch (event->kind) {
    case EVENT_WAKE:
        seat_rouse(scene, seat);
        seat->thread.woken = true;
        break;
    case EVENT_BOND_END:
        seat_move(scene, seat, PLACE_BONDED);
        close_if_done(scene, seat);
        break;
    case EVENT_LEAVE:
        seat_leave(scene, seat);
        close_if_done(scene, seat);
        break;
    case EVENT_CANCEL:
        if (event->atom.element != NO_ELEMENT) {
            scene->status.cancelled[event->atom.element]++;
            service_finish(scene, seat);
        }
        parts_forget(scene, seat);
        seat_close(scene, seat);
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

static void fold(struct scene *scene, const struct event *event, rule_set broken)
{
    struct scene_status *status = &scene->status;
    struct seat *seat = seat_find(scene, event->atom);
    switch (event->kind) {
    case EVENT_ARRIVE:
        status->arrived[event->atom.element]++;
        service_arrive(scene, event->atom);
        seat_open(scene, event->atom);
        break;
    case EVENT_START:
        seat_open(scene, event->atom);
        break;
    case EVENT_NEXT:
    case EVENT_CALL:
    case EVENT_WAIT:
        reach_call(scene, event);
        break;
    case EVENT_BOND_BEGIN:
        begin_bond(scene, seat);
        break;
    case EVENT_LEAD:
        status->leader = event->thread;
        status->led = validator_group_count(scene->validator);
        break;
    case EVENT_NOTE:
        status->note = event->text;
        status->note_step = event->step;
        if (event->value && status->pause == PAUSE_NONE)
            status->pause = PAUSE_NOTE;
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
        if (seat)
            apply_to_seat(scene, seat, event);
    }
    parts_apply(scene, event);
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
