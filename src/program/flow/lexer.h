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

#endif
