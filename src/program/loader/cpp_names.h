/* A C++ file as words and top-level declarations, with a guess at what each name is. */
#ifndef PROGRAM_LOADER_CPP_NAMES_H
#define PROGRAM_LOADER_CPP_NAMES_H

#include "program/loader/cpp_token.h"

enum name_use {
    NAME_NONE,
    NAME_DECLARED, /* here, as a global or a member */
    NAME_LOCAL,    /* a parameter or a local of the function that it is in */
    NAME_SELECTED, /* after . or -> */
    NAME_OTHER,
};

struct cpp_word {
    struct token token;
    int partner; /* of a bracket, the other one; else the word itself */
    enum name_use use;
};

enum item_kind { ITEM_VARIABLES, ITEM_FUNCTION, ITEM_CLASS };

struct cpp_item {
    enum item_kind kind;
    int start, end;
    int owner; /* the word that names its class, if it is one or a member of one; else 0 */
};

/* Empty words come before `first` and from `end` on, so that a few neighbours always exist. */
struct cpp_names {
    struct cpp_word *words;
    int first, end;
    struct cpp_item *items;
    int item_count;
};

/* `code` is from cpp_outline_code(), and must outlive the result. */
struct cpp_names cpp_names_of(const char *code);
void cpp_names_free(const struct cpp_names *names);

static inline bool word_is(const struct cpp_names *names, int at, const char *choices)
{
    return is(names->words[at].token, choices);
}

/* Whether this word and the next are the two characters of `pair`. */
static inline bool word_begins(const struct cpp_names *names, int at, const char *pair)
{
    return names->words[at].token.length && text_starts_with(names->words[at].token.text, pair);
}

/* The next word that is not inside the bracket that opens here. */
static inline int word_after(const struct cpp_names *names, int at)
{
    return (names->words[at].partner > at ? names->words[at].partner : at) + 1;
}

/* The bracket that the word is inside, or 0. */
int word_enclosing(const struct cpp_names *names, int at);

/* The word at which the item declares that name at the top level, or makes it a class; or 0. */
int cpp_item_declaration(const struct cpp_names *names, struct cpp_item item, struct token name);

/* The item that defines this function, or -1. */
int cpp_names_function(const struct cpp_names *names, const char *name);

#endif
