/* The inside of a scene, shared by the files of this module. Nothing in it points into it. */
#ifndef UI_SCENE_STATE_H
#define UI_SCENE_STATE_H

#include "model/events/scaffold.h"
#include "ui/scene/design.h"

/* A thread is on at most one list of each kind. */
enum chain { BY_PLACE, BY_LINE, BY_SLEEP, BY_WAIT, BY_AGE, BY_QUEUE, BY_STATION, CHAINS };

/* A link is a slot plus one, or 0 for none. */
struct list {
    uint16_t first, last, count;
};

struct slot {
    struct scene_thread thread;
    bool taken;
    bool has_called;  /* it has completed a call, which may have kept others out */
    bool awaits_turn; /* it fell asleep at a free lock, as only a fair one makes it */
    bool retried;     /* its latest call or sleep followed a wake-up */
    bool gathered;    /* before its bond, it came to a barrier the size of a group */
    bool closer;      /* it was started by shutdown, to run the solution's own close */
    bool hidden;      /* it only sets a whole program up, so it has no station */
    uint64_t ticket;  /* rises by one along the solution's queue; 0 unless it is in that */
    int lock;         /* the last that it took, which a condition wait gives up; or NO_PART */
    uint64_t round;   /* of the barrier, when it was counted there */
    struct spot spot;
    uint64_t since;                /* the scene's `moves` when it got there */
    int awaited, passed, furthest; /* stations: of its call; the latest behind it; in their order */
    struct scene_fairness fairness; /* fixed when its release begins */
    struct {
        uint16_t previous, next;
    } links[CHAINS];
};

/* How early a permit was posted. AFTER_OWN_BOND is before the poster's group was whole, but after
 * a barrier had gathered that group, so no newcomer can join it. */
enum post_timing { IN_TIME, BEFORE_BONDING, BEFORE_WHOLE, AFTER_OWN_BOND };

struct permit {
    struct actor giver;
    enum post_timing timing;
    bool reissued; /* by a barrier's action */
    bool returned; /* by one who held it */
};

struct tracked_part {
    struct scene_part shown;
    struct list sleepers;
    bool began_empty;   /* a semaphore with no permits of its own: each is issued, and used up */
    struct actor taker; /* the latest to take it, or to trip it */
    struct permit offered, taken; /* the latest, if it is still free; the one that `taker` got */
    uint64_t round;               /* how often a barrier has tripped */
    int depth;                    /* how often a recursive lock's holder has taken it again */
    size_t holder_count;
    struct actor holders[MAX_GROUP_SIZE];
};

/* The numbers of one element's atoms that are in no full group, ascending in [start, end). */
struct backlog {
    uint32_t *numbers;
    size_t start, end, capacity;
    uint64_t grouped; /* atoms in full groups */
};

enum { NAMES_SHOWN = 3 };

/* The sentence for the step in hand. It stays open for whom the call wakes and what it changes. */
struct draft {
    struct scene_text call, changes;
    enum tone tone;
    enum op op;
    enum scaffold scaffold;
    bool aside;
    int part;
    size_t woken_count;
    struct actor woken[NAMES_SHOWN + 1];
};

/* A line never changes once it is told, so the copies of a scene share it. */
struct shared_line {
    struct scene_line line;
    unsigned owners;
    char text[];
};

struct scene {
    struct validator *validator;
    struct scene_words words;
    struct scene_status status;
    rule_set broken;

    struct slot *slots;
    size_t slot_count, slot_capacity; /* no slot from slot_count on is taken */
    struct list places[MAX_ELEMENTS][PLACE_COUNT], started; /* BY_PLACE */
    struct list unreleased[MAX_ELEMENTS];                   /* BY_WAIT */
    struct list queues[MAX_ELEMENTS];                       /* BY_QUEUE */
    struct list running;                                    /* BY_AGE */
    struct list *source_lines;                              /* BY_LINE */
    size_t source_capacity;
    struct tracked_part *parts;
    size_t part_count, part_capacity;

    struct design design;
    bool awaits_main;                                      /* a whole program is being set up */
    struct list standing[MAX_STATIONS][SPOT_SIDES][LANES]; /* BY_STATION */
    uint64_t moves;
    struct effects effects;

    struct backlog backlogs[MAX_ELEMENTS];
    struct scene_record longest_wait, most_overtaken; /* among those whose wait is over */
    struct actor last_served;
    struct scene_fairness last_fairness;

    struct note_log *notes; /* shared with its copies... */
    size_t note_count;      /* ...of which this scene has shown so many */

    bool muted;
    bool step_told;
    struct draft draft;
    uint64_t line_count;
    struct shared_line *lines[SCENE_LINES]; /* a ring; NULL until written */
};

/* threads.c: slots and the lists through them. A lookup gives NULL for what is not there. */
struct slot *slot_find(const struct scene *scene, struct actor actor);
struct slot *slot_linked(const struct scene *scene, uint16_t link);
void slot_open(struct scene *scene, struct actor actor);
void slot_move(struct scene *scene, struct slot *slot, enum atom_place place);
void slot_set_call(struct scene *scene, struct slot *slot, const struct event *event);
void slot_sleep(struct scene *scene, struct slot *slot);
void slot_wake(struct scene *scene, struct slot *slot);
void slot_enqueue(struct scene *scene, struct slot *slot);
void slot_dequeue(struct scene *scene, struct slot *slot);
void slot_leave(struct scene *scene, struct slot *slot);
void slot_close(struct scene *scene, struct slot *slot);
void list_append(struct scene *scene, struct list *list, enum chain chain, struct slot *slot);
void list_remove(struct scene *scene, struct list *list, enum chain chain, struct slot *slot);
size_t list_read(const struct scene *scene, struct list list, enum chain chain, struct actor *out,
                 size_t most);

/* parts.c: values and holders. */
struct tracked_part *part_find(const struct scene *scene, int part);
int part_count_role(const struct scene *scene, enum part_role role);
bool part_held_by(const struct tracked_part *part, struct actor actor);
bool runs_barrier_action(const struct scene *scene, struct actor thread);
void part_forget_thread(struct scene *scene, const struct slot *cancelled);
void part_apply_event(struct scene *scene, const struct event *event);

/* design.c: stations and their order. A rank is a place in that order, and -1 for NO_STATION. */
void design_begin(struct design *design);
void design_declare(struct design *design, const struct event *event);
int design_rank(const struct design *design, int station);
int design_station_of(const struct design *design, int part);
int design_unnamed(struct design *design, enum station_kind kind, int line, const char *name);
void design_meet(struct design *design, int index, int lane, int furthest, int lock);
void design_count_under(struct design *design, int part, int lock);

/* stations.c: who stands where. */
void station_leave(struct scene *scene, struct slot *slot);
void stations_apply_event(struct scene *scene, const struct event *event);

/* Whether it holds a permit of a semaphore that admits just its element's share of a group. */
bool came_through_gate(const struct scene *scene, struct actor atom);

/* fairness.c: waits and overtakes. */
void fairness_arrive(struct scene *scene, struct actor atom);
void fairness_finish(struct scene *scene, struct slot *slot);
void fairness_group_full(struct scene *scene, const struct group *group);

/* The latest group if it is still forming, otherwise NULL. */
const struct group *forming_group(const struct scene *scene);

#endif
