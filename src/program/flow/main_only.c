#include "program/flow/main_only.h"

#include <string.h>

enum { MOST_CALLERS = 3 }; /* in a chain, which also ends a recursion */

static bool includes(const struct lexemes *lexemes, const char *function, int callers)
{
    if (strcmp(function, "main") == 0)
        return true;
    const char *caller = NULL; /* the last word before a "(" at file scope */
    bool called = false;
    int braces = 0, parentheses = 0;
    for (const struct lexeme *at = lexemes->items + 1; callers && at->kind != LEXEME_END; at++) {
        if (at->kind == LEXEME_PUNCTUATOR) {
            braces += (*at->text == '{') - (*at->text == '}');
            parentheses += (*at->text == '(') - (*at->text == ')');
        } else if (at->kind == LEXEME_WORD && !braces && !parentheses && *at[1].text == '(') {
            caller = at->text;
        } else if (at->kind == LEXEME_WORD && strcmp(at->text, function) == 0) {
            if (!braces || !caller || *at[1].text != '(' || !includes(lexemes, caller, callers - 1))
                return false;
            called = true;
        }
    }
    return called;
}

bool main_only_includes(const struct lexemes *lexemes, const char *function)
{
    return includes(lexemes, function, MOST_CALLERS);
}
