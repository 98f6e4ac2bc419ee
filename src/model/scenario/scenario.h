/* A scenario, checked and in the form that a run uses. It owns everything that it points to,
 * and all of its text has been through text_clean(). */
#ifndef MODEL_SCENARIO_SCENARIO_H
#define MODEL_SCENARIO_SCENARIO_H

#include "base/embedded.h"
#include "base/file.h"
#include "model/chem/atoms.h"
#include "model/events/event.h"
#include "model/events/move.h"
#include "model/events/rule.h"
#include "model/scenario/moment.h"
#include "model/scenario/question.h"
#include "model/scenario/shape.h"

#define REPEAT_FOREVER UINT64_MAX
#define NO_LIMIT UINT64_MAX
#define STRATEGY_EXTERNAL "external"

enum {
    USUAL_GAP = -1,
    MAX_REPEAT = 1000000000,
    SCENARIO_MIB = 16,
    MAX_SCENARIO_SIZE = SCENARIO_MIB << 20
};

enum wakeup { WAKEUP_RANDOM, WAKEUP_FIFO, WAKEUP_LIFO };

/* Indexed by wakeup; ends with NULL. */
extern const char *const wakeup_names[];

struct lesson;
struct schedule_text;

struct delays {
    int64_t arrival, step, bond, jitter;
};

struct batch {
    struct atoms atoms;
    uint64_t repeat;
    bool shuffle;
    int64_t after; /* the gap before its first atom, or USUAL_GAP */
    char *note;    /* shown as its first atom arrives; may be NULL */
    bool pause;
};

/* Shown once, when its moment first comes. */
struct timed_note {
    struct note_moment when;
    struct question question;
    char *text;
    bool pause; /* always, with a question */
};

struct expectation {
    bool given, has_molecules, has_leftover, has_broken;
    uint64_t molecules;
    uint64_t leftover[MAX_ELEMENTS];
    rule_set broken;
};

struct scenario {
    char *origin;                       /* the path or lesson name, for messages */
    char *name, *description, *chapter; /* each may be NULL */
    struct molecule molecule;
    char *labels[MAX_ELEMENTS]; /* as given, or NULL: see scenario_label() */
    char *group_label;          /* `labels: {group: ride}`, or NULL */
    char *leader_action;        /* NULL if there is no leader */
    int leader_element;         /* NO_ELEMENT for any */
    char *strategy;             /* a built-in's name, or STRATEGY_EXTERNAL */
    char *compare;              /* another built-in to show beside it, or NULL */
    struct shape shape;         /* of a user's file */
    uint64_t seed;
    enum wakeup wakeup;
    bool spurious;
    struct delays delays;
    struct batch *batches;
    size_t batch_count;
    uint64_t limit;
    struct move *schedule;
    size_t schedule_length;
    bool version_1_steps; /* a user's file steps as it did when this schedule was saved */
    struct timed_note *notes;
    size_t note_count;
    rule_set require; /* as named; RULES_ALWAYS_REQUIRED is not added */
    struct expectation expect;
    rule_set goal; /* of a challenge: one rule, which `require` has too; otherwise 0 */
    char **hints;
    size_t hint_count;
    const struct embedded *bundled_file; /* that STRATEGY_EXTERNAL stands for, or NULL; not owned */
};

/* Command-line options as typed. NULL or false leaves the scenario's own. */
struct overrides {
    const char *arrivals, *repeat, *limit, *molecule, *seed, *wakeup, *require, *goal;
    const char *strategy; /* a built-in's name, or STRATEGY_EXTERNAL for a user's file */
    const char *shape[SHAPE_PARTS];
    bool shuffle, spurious;
};

/* `source` is a path, "-", a bundled lesson's name, or NULL for the defaults with no arrivals.
 * `strategies` lists the built-in names and ends with NULL. `overrides` may be NULL.
 * Options that make it a different run drop what described the old one: schedule, notes. */
struct scenario *scenario_load(const char *source, const struct overrides *overrides,
                               const char *const *strategies, struct error *error);

/* The same, from memory. */
struct scenario *scenario_parse(const char *origin, const char *text, size_t size,
                                const struct overrides *overrides, const char *const *strategies,
                                struct error *error);

/* The same, from a bundled lesson. */
struct scenario *scenario_of_lesson(const struct lesson *lesson, const struct overrides *overrides,
                                    const char *const *strategies, struct error *error);

/* Text that loads as an equal scenario, for the caller to free. */
char *scenario_format(const struct scenario *scenario, size_t *size);

/* The same, to a file. */
bool scenario_save(const struct scenario *scenario, const char *path, enum file_mode mode,
                   struct error *error);

/* The same, with the moves that were `taken` before those of its own schedule. */
bool scenario_save_after(const struct scenario *scenario, const struct schedule_text *taken,
                         const char *path, enum file_mode mode, struct error *error);

/* The defaults, with no arrivals. */
struct scenario *scenario_new(const char *origin);
struct scenario *scenario_copy(const struct scenario *scenario);
void scenario_free(struct scenario *scenario);

/* Drop what describes one particular run: schedule, notes, pauses, hints and `expect`. */
void scenario_forget_run(struct scenario *scenario);
void scenario_forget_hints(struct scenario *scenario);

/* Whether any note has a question. */
bool scenario_asks(const struct scenario *scenario);

void scenario_clear_arrivals(struct scenario *scenario);

/* Keep the arrivals and change the strategy, dropping `compare` and what described the old run. */
void scenario_set_strategy(struct scenario *scenario, const char *strategy);

/* A built-in to show beside the strategy. NULL, or the strategy itself, leaves it alone on screen.
 */
void scenario_set_compare(struct scenario *scenario, const char *compare);

/* The word for an element: its label, else its chemical name, else its symbol. */
const char *scenario_label(const struct scenario *scenario, int element);

/* The word for a group: "molecule" unless labelled. */
const char *scenario_group_label(const struct scenario *scenario);

bool scenario_endless(const struct scenario *scenario);

#endif
