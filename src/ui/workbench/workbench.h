/* Keeps a session true to what is on disk. A user's file is compiled again when it is saved; the
 * one that is *on the bench* is also verified, and its shortest failure is loaded.
 * Invariant: there is a verification only while the sources that it was made from are unchanged. */
#ifndef UI_WORKBENCH_WORKBENCH_H
#define UI_WORKBENCH_WORKBENCH_H

#include "engine/verify/verification.h"
#include "ui/session/session.h"
#include "ui/workbench/compilation.h"
#include "ui/workbench/rejection.h"

enum workbench_state {
    WORKBENCH_CURRENT,   /* the session has what is on disk, and no verdict was asked for */
    WORKBENCH_CHANGED,   /* it is being compiled, or is about to be */
    WORKBENCH_REJECTED,  /* it cannot be read or compiled, or is refused */
    WORKBENCH_SEARCHING, /* these two only on the bench */
    WORKBENCH_JUDGED,
};

/* What the screen must do about a call. */
enum workbench_news {
    NEWS_NONE,
    NEWS_OUTDATED, /* whatever was said of the file no longer holds */
    NEWS_RUN,      /* the session has a new run */
};

/* The command line's. Its strings outlive the workbench. */
struct workbench_options {
    const char *path;           /* to put on the bench, or NULL */
    struct overrides overrides; /* for that file, or else for the session's first scenario */
    bool keeps_compare;         /* the second strategy was not the scenario's choice */
};

/* The screen reads it, and changes it only through the functions below. */
struct workbench {
    struct session *session;
    struct workbench_options options; /* zeroed once something else is loaded */
    enum workbench_state state;
    char *paths[USERS_FILES]; /* each may be NULL */
    struct watch watch;
    struct sources sources;
    int64_t due;                     /* when to compile what has changed */
    struct compilation *compilation; /* or NULL */
    bool outdated;                   /* its result is no longer wanted */
    struct rejection rejection;
    struct scenario *sample;           /* what a pass shows; NULL unless a file is on the bench */
    struct verification *verification; /* or NULL */
    uint64_t loads;                    /* session_loads(), when last seen */
    char *scenario_text;               /* of the scenario's file when it was read, or NULL */
};

struct workbench *workbench_open(struct session *session, const struct workbench_options *options);
/* Waits for a compiler that is still at work, so that its temporary files are removed. */
void workbench_close(struct workbench *bench);

/* Put a file on the bench. It stays until the session loads a lesson or a scenario. */
void workbench_put(struct workbench *bench, const char *path);

/* The file on the bench, or NULL. */
const char *workbench_path(const struct workbench *bench);

/* Call this when the session may have loaded something. */
void workbench_follow(struct workbench *bench);

/* Whether the run on show is of a source that has gone, or there is none yet. */
bool workbench_lacks_run(const struct workbench *bench);

/* Do what is due at `now`. */
enum workbench_news workbench_update(struct workbench *bench, int64_t now);

/* The time until workbench_update() has more to do, or NEVER; and descriptors that may say so
 * first, each of which may be -1. */
int64_t workbench_delay(const struct workbench *bench, int64_t now);
void workbench_descriptors(const struct workbench *bench, int descriptors[2]);

/* Read the user's files now. Have them compiled if they have changed or were rejected, or if
 * `always`. */
enum workbench_news workbench_refresh(struct workbench *bench, bool always);

/* If the scenario's file has changed, start what it now says, and set *started. It waits for the
 * compiler. */
bool workbench_reread(struct workbench *bench, bool *started, struct error *error);

#endif
