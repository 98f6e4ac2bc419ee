#include "program/flow/lexer.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static bool is_word_character(char character)
{
    const unsigned char byte = (unsigned char)character;
    return isalnum(byte) || byte == '_' || byte == '$' || byte == '\\' || byte >= 0x80;
}

static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != *text)
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] != '\0');
}

static size_t number_length(const char *text)
{
    size_t length = 1;
    while (is_word_character(text[length]) || text[length] == '.' ||
           ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
        length++;
    return length;
}

static size_t measure(const char *text, enum lexeme_kind *kind)
{
    static const char punctuators[] = "<<= >>= ... -> ++ -- << >> <= >= == != && || "
                                      "+= -= *= /= %= &= |= ^=";
    size_t length = 0;
    *kind = LEXEME_LITERAL;
    if (isdigit((unsigned char)text[*text == '.']))
        return number_length(text);
    while (is_word_character(text[length]))
        length++;
    if ((text[length] == '"' || text[length] == '\'') &&
        (!length || text_has_word("L u U u8", text, length)))
        return length + quoted_length(text + length);
    *kind = length ? LEXEME_WORD : LEXEME_PUNCTUATOR;
    if (length)
        return length;
    for (length = strnlen(text, 3); length > 1 && !text_has_word(punctuators, text, length);)
        length--;
    return length;
}

/* Follows `# 12 "name"`, which gives the place of the next line. */
static void read_marker(const char *text, const char *file, int *line, bool *own)
{
    char *end = NULL;
    const long number = strtol(text + 1, &end, 10);
    if (end == text + 1 || !text_starts_with(end, " \""))
        return;
    *line = (int)number - 1;
    *own = text_starts_with(end + 2, file) && end[2 + strlen(file)] == '"';
}

static void append(struct lexemes *lexemes, struct lexeme lexeme)
{
    lexemes->items = memory_reserve(lexemes->items, &lexemes->capacity, lexemes->count + 1,
                                    sizeof *lexemes->items);
    lexemes->items[lexemes->count++] = lexeme;
}

struct lexemes lexemes_read(const char *text, const char *file)
{
    struct lexemes lexemes = { .texts = memory_new(strlen(text) + 1, 2) };
    char *copy = lexemes.texts;
    int line = 1;
    bool own = false;
    append(&lexemes, (struct lexeme){ .text = "" });
    while (*text) {
        if (isspace((unsigned char)*text)) {
            line += *text++ == '\n';
        } else if (*text == '#') {
            read_marker(text, file, &line, &own);
            text += strcspn(text, "\n");
        } else {
            struct lexeme lexeme = { .text = copy, .source = text, .line = own ? line : 0 };
            const size_t length = measure(text, &lexeme.kind);
            if (lexeme.kind == LEXEME_WORD)
                lexeme.name = table_number(&lexemes.names, key_of(text, length)) + 1;
            append(&lexemes, lexeme);
            memcpy(copy, text, length);
            copy += length + 1;
            text += length;
        }
    }
    append(&lexemes, (struct lexeme){ .text = "" });
    return lexemes;
}

bool lexeme_is(const struct lexeme *lexeme, const char *texts)
{
    /* strstr() is only a quick way to rule most out. */
    return lexeme->kind != LEXEME_END && lexeme->kind != LEXEME_LITERAL &&
           strstr(texts, lexeme->text) && text_has_word(texts, lexeme->text, strlen(lexeme->text));
}

void lexemes_free(struct lexemes *lexemes)
{
    table_clear(&lexemes->names);
    free(lexemes->items);
    free(lexemes->texts);
}

uint32_t lexemes_name(const struct lexemes *lexemes, const char *word)
{
    return (uint32_t)(table_find(&lexemes->names, key_of(word, strlen(word))) + 1);
}

const struct lexeme *lexemes_after_group(const struct lexeme *opener)
{
    const struct lexeme *at = opener;
    for (int open = 0; at->kind != LEXEME_END; at++)
        if ((open += lexeme_is(at, "( {") - lexeme_is(at, ") }")) == 0)
            return at + 1;
    return at;
}

struct lexeme_range lexemes_place(const struct lexeme *first)
{
    const struct lexeme *at = first + lexeme_is(first, "*");
    if (at++->kind != LEXEME_WORD)
        return (struct lexeme_range){ first, first };
    for (;;) {
        if (lexeme_is(at, ". ->") && at[1].kind == LEXEME_WORD) {
            at += 2;
            continue;
        }
        if (!lexeme_is(at, "["))
            return (struct lexeme_range){ first, at };
        const struct lexeme *closer =
            at[1].kind == LEXEME_LITERAL ? at + 2 : lexemes_place(at + 1).end;
        if (!lexeme_is(closer, "]"))
            return (struct lexeme_range){ first, first };
        at = closer + 1;
    }
}

bool lexemes_repeat(struct lexeme_range place, const struct lexeme *at)
{
    for (const struct lexeme *own = place.first; own < place.end; own++, at++)
        if (at->kind != own->kind || strcmp(at->text, own->text) != 0)
            return false;
    return place.first < place.end && !lexeme_is(at, ". -> [ ( ++ --");
}

const struct lexeme *lexemes_body_of(const struct lexemes *lexemes, const char *function)
{
    const uint32_t name = lexemes_name(lexemes, function);
    for (const struct lexeme *at = lexemes->items + 1; name && at->kind != LEXEME_END; at++)
        if (at->name == name && lexeme_is(at + 1, "(") &&
            lexeme_is(lexemes_after_group(at + 1), "{"))
            return lexemes_after_group(at + 1);
    return NULL;
}
