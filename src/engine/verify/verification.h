/* A search in progress, in a child process, and what came of it. */
#ifndef ENGINE_VERIFY_VERIFICATION_H
#define ENGINE_VERIFY_VERIFICATION_H

#include "engine/verify/replay.h"

struct verification;

/* What the request points to must outlive the verification. NULL, with an error, if the
 * request is invalid or the child cannot start. */
struct verification *verification_start(const struct verify_request *request, struct error *error);

/* Ends the search if it is still going. */
void verification_free(struct verification *verification);

/* Readable when verification_update() would not block; -1 once it has finished. */
int verification_descriptor(const struct verification *verification);

/* Block until the child sends the next version of the proof. */
void verification_update(struct verification *verification);

/* Ask it to finish soon, with what it has. */
void verification_interrupt(struct verification *verification);

const struct proof *verification_proof(const struct verification *verification);

/* For a finished verification. Each failure is replayed on real threads, which gives its cause. */
const struct verdict *verification_verdict(const struct verification *verification);

/* What its `ok` rules do not exclude, though none is in doubt for that; or NULL. */
const char *verification_not_checked(const struct verification *verification);

/* A scenario that runs into this broken rule, for the caller to free. */
struct scenario *verification_failure(const struct verification *verification, enum rule rule);

/* The replay of this broken rule's failure. Nothing is run again. */
const struct replay *verification_replay(const struct verification *verification, enum rule rule);

#endif
