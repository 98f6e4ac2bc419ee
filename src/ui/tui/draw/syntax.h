/* Just enough of C and its kin, and of Python, to colour them. */
#ifndef UI_TUI_DRAW_SYNTAX_H
#define UI_TUI_DRAW_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>

enum syntax_kind { SYNTAX_PLAIN, SYNTAX_COMMENT, SYNTAX_KEYWORD, SYNTAX_CALL, SYNTAX_LITERAL };

struct syntax_token {
    enum syntax_kind kind;
    size_t length;
};

/* The token of C at `text`, which is not at the end of its line. It never passes that end;
 * `in_comment` carries a block comment on to the next. */
struct syntax_token syntax_token(const char *text, bool *in_comment);

typedef struct syntax_token syntax_reader(const char *text, bool *in_comment);

/* That reader, or Python's, by a file's name, which may be NULL. In Python a text in triple quotes
 * counts as a block comment. */
syntax_reader *syntax_for(const char *name);

#endif
