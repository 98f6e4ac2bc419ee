/* A search in progress, in a child process, and what came of it. */
#ifndef ENGINE_VERIFY_JOB_H
#define ENGINE_VERIFY_JOB_H

#include "engine/verify/proof.h"

struct job;

/* What the question points to must outlive the job. NULL if it cannot be asked. */
struct job *job_start(const struct verify_request *question, struct error *error);

/* Ends the search if it is still going. */
void job_free(struct job *job);

/* Readable when job_update() would not block; -1 once it has finished. */
int job_descriptor(const struct job *job);

/* Wait for the search's next news. */
void job_update(struct job *job);

/* Ask it to finish soon, with what it has. */
void job_interrupt(struct job *job);

const struct proof *job_proof(const struct job *job);

/* For a finished job. Each failure is replayed on real threads, which gives its cause. */
const struct verdict *job_verdict(const struct job *job);

/* A scenario that runs into this broken rule, for the caller to free. */
struct scenario *job_failure(const struct job *job, enum rule rule);

#endif
