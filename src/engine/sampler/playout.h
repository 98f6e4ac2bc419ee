/* Single runs on the checker's execution, with no reduction. */
#ifndef ENGINE_SAMPLER_PLAYOUT_H
#define ENGINE_SAMPLER_PLAYOUT_H

#include "engine/checker/execution.h"

enum playout_end {
    PLAYOUT_COMPLETE,
    PLAYOUT_BROKEN,
    PLAYOUT_STALLED,   /* threads go on moving, but no atom gets any further: perhaps a livelock */
    PLAYOUT_ABANDONED, /* by the scheduler, or at a limit */
};

struct playout {
    enum playout_end end;
    rule_set broken;
    bool endless;       /* it crashed in an endless loop, which takes a second to detect */
    struct trace trace; /* for the caller to free */
    uint64_t work;      /* what it cost, in steps */
};

/* Returns one of the choices, or NULL to abandon the run. None of them would only block. */
typedef const struct choice *playout_scheduler(void *context, const struct execution *exec,
                                               const struct choice_list *list);

/* An execution that is set up once and rewound for each run, since coroutines are slow to make.
 * The search's atoms are the most that a run may have. NULL if the memory cannot be had, or the
 * set-up fails. No other search may go on while it exists. */
struct playouts *playouts_new(struct checker *checker, const struct search *search);
void playouts_free(struct playouts *playouts);

/* Run these atoms until a wanted rule breaks or nothing is left to do. */
struct playout playout_run(struct playouts *playouts, const int atoms[MAX_ELEMENTS],
                           playout_scheduler *scheduler, void *context);

#endif
