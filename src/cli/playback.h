/* What the commands that draw a run have in common. */
#ifndef CLI_PLAYBACK_H
#define CLI_PLAYBACK_H

#include "cli/command.h"
#include "ui/session/session.h"

/* --speed, or 1. */
bool playback_speed(const struct arguments *arguments, double *speed, struct error *error);

/* Open the session that the arguments describe, show it, and close it. Prints any error. */
enum status playback_run(const struct arguments *arguments,
                         bool (*show)(struct session *session, const void *how,
                                      struct error *error),
                         const void *how);

#endif
