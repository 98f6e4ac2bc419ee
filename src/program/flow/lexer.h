/* Preprocessed C as tokens. */
#ifndef PROGRAM_FLOW_LEXER_H
#define PROGRAM_FLOW_LEXER_H

#include "base/table.h"

enum lexeme_kind { LEXEME_END, LEXEME_WORD, LEXEME_LITERAL, LEXEME_PUNCTUATOR };

struct lexeme {
    const char *text;
    const char *source; /* where it stands in the text that was read */
    enum lexeme_kind kind;
    uint32_t name; /* a word's number, from 1: equal words have equal numbers */
    int line;      /* 0 outside the user's own file */
};

/* Whether it is one of these words or punctuators, which have spaces between them. */
bool lexeme_is(const struct lexeme *lexeme, const char *texts);

struct lexemes {
    struct lexeme *items; /* the first and the last are LEXEME_END */
    size_t count, capacity;
    struct table names;
    char *texts;
};

struct lexemes lexemes_read(const char *text, const char *file);
void lexemes_free(struct lexemes *lexemes);

struct lexeme_range {
    const struct lexeme *first, *end;
};

/* The `name` of this word, or 0 if the text does not have it. */
uint32_t lexemes_name(const struct lexemes *lexemes, const char *word);

/* The lexeme after the parentheses or braces that open here. */
const struct lexeme *lexemes_after_group(const struct lexeme *opener);

/* The variable, member or element that is named from here on, with no operator that has an effect.
 */
struct lexeme_range lexemes_place(const struct lexeme *first);

/* Whether the same place is named, and no part of it, from `at` on. */
bool lexemes_repeat(struct lexeme_range place, const struct lexeme *at);

/* The "{" of the definition of this function, or NULL. */
const struct lexeme *lexemes_body_of(const struct lexemes *lexemes, const char *function);

#endif
