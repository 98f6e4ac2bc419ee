/* Shared by session.c, which starts runs, and cursor.c, which moves through them. */
#ifndef UI_SESSION_SESSION_PRIVATE_H
#define UI_SESSION_SESSION_PRIVATE_H

#include "ui/session/lockstep.h"

struct session {
    bool free;
    const struct solution *solution, *compared; /* as in session_options */
    struct scenario *scenario;
    struct recording *recording;
    struct session_source source;
    /* NULL unless two strategies are side by side. Only the lockstep moves the second's cursor. */
    struct session *second;
    struct lockstep *lockstep;
};

#endif
