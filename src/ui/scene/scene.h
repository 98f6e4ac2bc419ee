/* A run's events folded into what is where, and into the words for it. A scene knows no strategy:
 * an atom's place comes only from what its thread did. It is a plain value, so a copy is a
 * checkpoint. Neither an event nor a query costs more when a queue is longer.
 *
 * A pointer that a query returns is valid until the next event. A query that lists threads writes
 * the first `most` to `out` (which may be NULL if `most` is 0) and returns how many there are in
 * all, so a long queue is "the first few and a count". All text is plain ASCII, but for the
 * scenario's own words and a user's names. */
#ifndef UI_SCENE_SCENE_H
#define UI_SCENE_SCENE_H

#include "model/rules/validator.h"
#include "model/scenario/scenario.h"

enum { SCENE_LINES = 8192, SCENE_TEXT_SIZE = 400 };

/* The scenario's words. The strings outlive the scene. */
struct scene_words {
    const char *element[MAX_ELEMENTS]; /* "hydrogen" */
    const char *group;                 /* "molecule" */
    const char *leader_action;         /* "drive", or NULL */
    const struct timed_note *notes;    /* for their questions; may be NULL */
};

/* An atom only moves down this list. One that is released from the queue skips ADMITTED. */
enum atom_place {
    PLACE_WAITING,  /* arrived, and not yet let in */
    PLACE_ADMITTED, /* it has a permit or ticket, was taken off a queue, or faces a
                       barrier or release */
    PLACE_BONDING,  /* its release has begun */
    PLACE_BONDED,   /* its release has ended, and its thread has not returned */
    PLACE_COUNT,
};

/* An atom, or a thread that the strategy started (element NO_ELEMENT, always PLACE_WAITING). */
struct scene_thread {
    struct actor actor;
    enum atom_place place;
    enum op op;         /* the call that it stands before, or sleeps in */
    int more_permits;   /* that the call moves, beyond one */
    int line;           /* of that call; 0 if unknown or if it has left */
    int part;           /* what the call acts on, or NO_PART */
    const char *object; /* its name, or NULL */
    bool asleep;
    bool woken;      /* it was asleep in this call, and has yet to try again */
    bool left;       /* its thread has returned, but another has still to finish its release */
    uint64_t group;  /* the group that it joined, from 1; 0 before its release */
    int64_t arrived; /* on the run's clock */
};

struct scene_part {
    const char *name; /* as in the source: "gate[H]" */
    enum part_role role;
    int element; /* or NO_ELEMENT */
    int value;   /* see enum part_role */
    int initial; /* its value after the set-up */
    int size;    /* a barrier's size; for the rest, the highest value that it has had */
};

enum tone {
    TONE_PLAIN,   /* a routine call */
    TONE_ARRIVAL, /* an atom arrives */
    TONE_WAIT,    /* a thread goes to sleep */
    TONE_BOND,    /* a release or the leader's action */
    TONE_GOOD,    /* a group is whole */
    TONE_WARNING, /* an advisory rule breaks, or a call is not portable */
    TONE_BAD,     /* a required rule breaks */
    TONE_NOTE,    /* the scenario's note */
    TONE_REST,    /* rest, leftovers and shutdown */
};

/* A sentence or two. Most fit 72 columns; a note or a rule's cause may need wrapping. */
struct scene_line {
    uint64_t step;
    int64_t micros;
    enum tone tone;
    bool aside;       /* it tells only of a step that h2oviz has added to the file */
    enum rule broken; /* the rule whose breaking it tells, or RULE_COUNT */
    const char *text;
    const char *note; /* for TONE_NOTE, the whole of what `text` may have cut short */
    const struct question *question; /* that such a note answers, or NULL */
};

struct scene_note {
    uint64_t step;
    int64_t micros;
    const char *text;
    bool pause;
    const struct question *question; /* asked before `text` shows, or NULL */
};

enum pause {
    PAUSE_NONE,
    PAUSE_NOTE,   /* a note with `pause` */
    PAUSE_BROKEN, /* a required rule broke for the first time, as at the first malformed group */
};

/* The worst wait or overtaking of any atom. The atom's number is 0 while there is none. */
struct scene_record {
    struct actor atom;
    int64_t amount;
};

struct scene_status {
    uint64_t step; /* of the latest event */
    int64_t micros;
    struct actor acted; /* who took the latest step; it may have left. Number 0 before any */
    int last_line;      /* of the latest call that a thread came to; 0 before any */

    const char *note; /* the latest, or NULL. It stands until the next, or until its rest ends */
    uint64_t note_step;

    enum pause pause;   /* what this very step asks for; the next step clears it */
    enum rule broken;   /* the first required rule to break, or RULE_COUNT */
    uint64_t broken_at; /* its step; the verdict's findings have its cause */

    struct actor leader; /* the latest to have led */
    uint64_t led;        /* the group that was latest then; 0 before any */

    bool at_rest; /* no thread can move and no arrival is due; the next step clears it */
    bool hung;    /* it came to rest with progress broken */
    bool closed;  /* shutdown has begun */
    bool ended;   /* every thread is joined */
    bool crashed; /* ...or died with the solution */

    int faulty_lines[2]; /* both of the first race, or that of a crash; 0 for none */

    uint64_t arrived[MAX_ELEMENTS];
    uint64_t cancelled[MAX_ELEMENTS];
    uint64_t leftover[MAX_ELEMENTS]; /* as of the latest rest or the end; zero while it runs */
};

/* How long an atom waited, and how often others passed it. */
struct scene_fairness {
    int64_t waited;     /* from its arrival to its bond, or to now */
    uint64_t overtaken; /* later arrivals of its element that went in earlier groups */
};

struct scene_text {
    char text[SCENE_TEXT_SIZE];
};

struct scene;

struct scene *scene_new(const struct rules_config *config, const struct scene_words *words);
struct scene *scene_copy(const struct scene *scene);
void scene_free(struct scene *scene);

/* Also feeds the scene's validator. An event's text must outlive the scene and its copies. */
void scene_apply(struct scene *scene, const struct event *event);

/* A muted scene makes no narration; all else is as usual. */
void scene_mute(struct scene *scene, bool muted);

/* The validator's, except that after a crash no rule is ok: its check was never finished. */
struct verdict scene_verdict(const struct scene *scene);

/* The group of the latest release, full or not; NULL before any. */
const struct group *scene_latest_group(const struct scene *scene);

/* Whether the scenario calls an element by something other than its symbol or chemical name. */
bool scene_has_own_word(const struct scene *scene, int element);

const struct validator *scene_validator(const struct scene *scene);
const struct molecule *scene_molecule(const struct scene *scene);
const struct scene_words *scene_words(const struct scene *scene);
const struct scene_status *scene_status(const struct scene *scene);

/* NULL once it is gone: it has left and bonded, or was cancelled. */
const struct scene_thread *scene_thread(const struct scene *scene, struct actor actor);

/* The same, by name alone, for an actor from another run. It searches every thread. */
const struct scene_thread *scene_namesake(const struct scene *scene, struct actor actor);

/* An element's atoms in a place, in the order in which they got there. */
size_t scene_atoms(const struct scene *scene, int element, enum atom_place place, struct actor *out,
                   size_t most);

/* The threads that the strategy started, oldest first. */
size_t scene_started(const struct scene *scene, struct actor *out, size_t most);

/* The threads that stand or sleep at a source line, in the order in which they got there. */
size_t scene_threads_at(const struct scene *scene, int line, struct actor *out, size_t most);

/* The next thread that has not returned, in order of arrival, wrapping round; the oldest if
 * `after` is gone or nobody. Its number is 0 if there is none. */
struct actor scene_next_thread(const struct scene *scene, struct actor after);

/* Parts are numbered from 0, as in events. NULL for a number that was never declared. */
int scene_part_count(const struct scene *scene);
const struct scene_part *scene_part(const struct scene *scene, int part);

/* Who sleeps on a part, longest asleep first. */
size_t scene_sleepers(const struct scene *scene, int part, struct actor *out, size_t most);

/* Who took a lock, or a gate's permits that are still out, earliest first. They may have left,
 * but were not cancelled. */
size_t scene_holders(const struct scene *scene, int part, struct actor *out, size_t most);

/* The latest leader's action: "D1 drives". */
struct scene_text scene_leading(const struct scene *scene);

/* What a thread is doing now and, if it waits, why: "H3 waits at the H gate; H1 and H2 hold both
 * permits." */
struct scene_text scene_explain(const struct scene *scene, struct actor actor);

/* For an atom that is on the scene, and for any right after its BOND_BEGIN or CANCEL. */
struct scene_fairness scene_fairness(const struct scene *scene, struct actor atom);

/* Over all atoms so far, those that still wait included. In microseconds, and in overtakes. */
struct scene_record scene_longest_wait(const struct scene *scene);
struct scene_record scene_most_overtaken(const struct scene *scene);

/* Narration: every step but the set-up makes at least one line, and a line never changes. A step's
 * lines are all made once its last event is applied. Only the last SCENE_LINES are kept: an index
 * that is older, or not yet made, gives NULL. */
uint64_t scene_line_count(const struct scene *scene);
const struct scene_line *scene_line(const struct scene *scene, uint64_t index);

/* What a NOTE event asks, or NULL. */
const struct question *scene_question(const struct scene *scene, const struct event *event);

/* Every note so far, oldest first. */
size_t scene_notes(const struct scene *scene, const struct scene_note **notes);

#endif
