/* What `verify` is asked, and what it has established so far. */
#ifndef ENGINE_VERIFY_PROOF_H
#define ENGINE_VERIFY_PROOF_H

#include "base/duration.h"
#include "engine/checker/counterexample.h"
#include "model/rules/validator.h"
#include "model/scenario/scenario.h"
#include "program/loader/solution.h"

/* What a pass needs when no bound is asked for. A common hang first shows at four molecules. */
enum { USUAL_BOUND = 4 };

struct verify_request {
    const struct scenario *scenario; /* its molecule, leader, strategy, `spurious` and `require` */
    const struct solution *solution; /* a user's file in place of the strategy, or NULL */
    int molecules;     /* every size up to this; 0 for the usual, and samples beyond */
    bool own_arrivals; /* instead, the scenario's atoms in any order */
    bool closing;
    int64_t timeout;         /* 0 for the usual */
    const char *system_root; /* as for container_memory() */
};

struct proof {
    rule_set checked, required, broken;
    int covered;  /* the unbroken rules hold for every size up to this */
    bool any;     /* some search was completed, if only one of leftovers */
    bool reached; /* far enough for a pass */
    bool finished, refused;
    bool wants_time; /* it stopped at its time limit, and more might be enough */
    int searching;   /* the size being searched */
    uint64_t states;
    int samples, sampled_molecules; /* schedules tried past `covered`, and the largest of them */
    enum rule reported; /* the failure to narrate and to save; RULE_COUNT if there is none */
    bool shortest;      /* no schedule of that size fails sooner */
    struct counterexample counterexamples[RULE_COUNT];
    struct caveats caveats;
    char warning[200];
    struct own_atoms own;
    char stalls[16];   /* arrivals with spare atoms that break `progress`; may be empty */
    struct error stop; /* why it went no further, or was refused; may be empty */
};

/* Search, sending the proof down the socket at each update. A byte that comes the other
 * way interrupts it. For child_start(); the context is a `struct verify_request`. */
void deepening_main(int socket, void *context);

#endif
