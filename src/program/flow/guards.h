/* Adds variables beside the locals of a C file, since a compiler packs a frame tightly and says
 * nothing of when a local's life begins. Each is one more declarator of the same declaration, so
 * lines and scopes stay as they are, and loader/locals.c finds it by its name. */
#ifndef PROGRAM_FLOW_GUARDS_H
#define PROGRAM_FLOW_GUARDS_H

#include <stdbool.h>

#define GUARD_PREFIX "__h2oviz_"

/* Either side of a local that a pointer may walk out of. */
#define GUARD_GAP GUARD_PREFIX "gap"

/* One of these, with the local's name after it, follows a local: a shadow if it has no initializer
 * and part of a word of it may be set, or else a mark if a hook needs to find it. */
#define GUARD_SHADOW GUARD_PREFIX "shadow_"
#define GUARD_MARK GUARD_PREFIX "mark_"

/* Called at the declaration, with the shadow, or with the mark if the local is to be unset. */
#define GUARD_HOOK GUARD_PREFIX "declare"
#define GUARD_SHADOW_HOOK GUARD_HOOK "_shadowed"
#define GUARD_SHORT_HOOK GUARD_HOOK "_short" /* of a shadowed scalar that no wide store can set */

/* Called with the mark or shadow when the block of a local with gaps ends before its function. */
#define GUARD_END_HOOK GUARD_HOOK "_ended"

/* A function that reaches its end without a `return` returns what this does: an unset value. */
#define GUARD_MISSING GUARD_PREFIX "missing"

/* `text` is preprocessed, and names the user's own `file`. *guarded is for the caller to free, and
 * NULL if no local needs anything. False if the text could not be parsed. */
bool guards_add(const char *text, const char *file, bool runs_main, char **guarded);

#endif
