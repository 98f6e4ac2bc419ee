/* Tab, at a prompt for a scenario's path. */
#ifndef UI_TUI_PANELS_COMPLETION_H
#define UI_TUI_PANELS_COMPLETION_H

#include <stdbool.h>
#include <stddef.h>

/* Extend `typed`, in a buffer of `size` bytes, as far as every folder and .yaml or .yml file that
 * it could name agrees; with `lessons`, bundled names count too. Returns NULL if there is exactly
 * one, or else a line for the user, who may choose from it, for the caller to free. */
char *completion_extend(char *typed, size_t size, bool lessons);

#endif
