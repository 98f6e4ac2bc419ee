/* The user's editor: $VISUAL, else $EDITOR, else nano or vi. */
#ifndef UI_TUI_EDITOR_H
#define UI_TUI_EDITOR_H

/* A shell command that opens the file at the line, for the caller to free. The variable is shell
 * text, so it may have arguments and quotes. */
char *editor_command(const char *path, int line);

#endif
