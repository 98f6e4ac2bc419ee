#include "program/flow/allocators.h"

#include <string.h>

static bool allocates(const struct lexeme *at)
{
    return lexeme_is(at, "malloc calloc aligned_alloc") && lexeme_is(at + 1, "(") &&
           lexeme_is(lexemes_after_group(at + 1), ";");
}

/* Whether this use of the block's variable puts nothing in the block and lets no copy escape. */
static bool is_harmless(const struct lexeme *use)
{
    if (lexeme_is(use + 1, "="))
        return lexeme_is(use - 1, "* ; {") && allocates(use + 2);
    if (lexeme_is(use - 2, "memset"))
        return lexeme_is(use - 3, "; { } )") && strcmp(use[2].text, "0") == 0 &&
               lexeme_is(use + 3, ",");
    return (lexeme_is(use - 1, "return *") && lexeme_is(use + 1, ";")) ||
           lexeme_is(use - 1, "! == !=") || lexeme_is(use + 1, "== !=") ||
           (lexeme_is(use - 2, "if") && lexeme_is(use + 1, ")")) ||
           (lexeme_is(use - 3, "sizeof") && lexeme_is(use + 1, ")"));
}

/* Whether the word is a local of this body that only ever holds a new block. */
static bool holds_new_block(const struct lexeme *body, const struct lexeme *word)
{
    bool declared = false;
    for (const struct lexeme *at = body, *end = lexemes_after_group(body); at < end; at++) {
        if (at->kind != LEXEME_WORD || at->name != word->name)
            continue;
        declared |= lexeme_is(at - 3, "; { }") && lexeme_is(at - 2, "void");
        if (!declared || !is_harmless(at))
            return false;
    }
    return declared;
}

bool allocators_include(const struct lexemes *lexemes, const char *function)
{
    const struct lexeme *body = lexemes_body_of(lexemes, function);
    if (!body)
        return false;
    for (const struct lexeme *at = body, *end = lexemes_after_group(body); at < end; at++)
        if (lexeme_is(at, "return") && !allocates(at + 1) &&
            !(at[1].kind == LEXEME_WORD && lexeme_is(at + 2, ";") && holds_new_block(body, at + 1)))
            return false;
    return true;
}
