/* The tokens of C++ code that has no comments or literals: see cpp_outline_code(). */
#ifndef PROGRAM_LOADER_CPP_TOKEN_H
#define PROGRAM_LOADER_CPP_TOKEN_H

#include <ctype.h>
#include <string.h>

#include "base/text.h"

struct token {
    const char *text;
    size_t length;
};

/* A word, "::" or one character. Directives are skipped. */
static inline struct token next(struct token token)
{
    const char *at = token.text + token.length;
    while (*(at += strspn(at, " \t\n\f\v")) == '#')
        do
            at += 1 + strcspn(at + 1, "\n");
        while (*at && at[-1] == '\\');
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return (struct token){ at, length ? length : text_starts_with(at, "::") ? 2 : *at != '\0' };
}

static inline bool is(struct token token, const char *words)
{
    return token.length && text_has_word(words, token.text, token.length);
}

/* Of a brace or a parenthesis. */
static inline struct token closing(struct token brace)
{
    const bool round = is(brace, "(");
    for (int depth = 0; brace.length; brace = next(brace))
        if ((depth += is(brace, round ? "(" : "{") - is(brace, round ? ")" : "}")) == 0)
            break;
    return brace;
}

static inline bool is_same(struct token a, struct token b)
{
    return a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
}

#endif
