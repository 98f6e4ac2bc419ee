/* Adds variables beside the locals of a C file, since a compiler packs a frame tightly and says
 * nothing of when a local's life begins. Each is one more declarator of the same declaration, so
 * lines and scopes stay as they are, and loader/locals.c finds it by its name. A parameter that
 * needs gaps is copied to a local of the same name. */
#ifndef PROGRAM_FLOW_GUARDS_H
#define PROGRAM_FLOW_GUARDS_H

#include <stdbool.h>

#define GUARD_PREFIX "__h2oviz_"

/* Either side of a local that a pointer may walk out of. */
#define GUARD_GAP GUARD_PREFIX "gap"

/* With the local's name after it, this follows a local that a hook needs to find. To pass the hook
 * the local's own address would make each use of it a step. */
#define GUARD_MARK GUARD_PREFIX "mark_"

/* Called at the declaration with the mark, if the local is to be unset; with the gap; and with the
 * address and size of an array of variable length. */
#define GUARD_HOOK GUARD_PREFIX "declare"

/* Called with the mark when the block of a local with gaps ends before its function. */
#define GUARD_END_HOOK GUARD_HOOK "_ended"

/* `text` is preprocessed, and names the user's own `file`. *guarded is for the caller to free, and
 * NULL if no local needs anything. False if the text could not be parsed. */
bool guards_add(const char *text, const char *file, bool runs_main, char **guarded);

#endif
