/* Shared by session.c, which starts runs, and cursor.c, which moves through them. */
#ifndef UI_SESSION_SESSION_PRIVATE_H
#define UI_SESSION_SESSION_PRIVATE_H

#include "ui/session/lockstep.h"

/* What lasts from one run to the next. */
struct session_past {
    uint64_t loads;
    bool alone;      /* as in session_options */
    bool owns_files; /* they came from session_replace() */
};

struct session {
    struct session_past past;
    struct meter meter;
    bool free;
    const struct solution *solution, *compared; /* as in session_options */
    struct solution *bundled;                   /* the scenario's own file, or NULL */
    struct scenario *scenario;
    struct recording *recording;
    struct session_source source;
    struct note_summary notes;
    /* NULL unless two strategies are side by side. Only the lockstep moves the second's cursor. */
    struct session *second;
    struct lockstep *lockstep;
};

#endif
