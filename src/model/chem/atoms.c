#include "model/chem/atoms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

enum { QUOTED = 20 };

static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/* A run of letters, and what it might be split into. */
struct word {
    const struct molecule *molecule;
    const char *text;
    size_t length;
    bool any_case;
    uint8_t *readings; /* of the word from each letter on: 0, 1, or 2 for several */
};

/* The bytes of punctuation at `text`, which may have been pasted from a slide. */
static size_t separator_length(const char *text)
{
    static const char *const typeset[] = { NO_BREAK_SPACE, "\u2018", "\u2019", "\u201c", "\u201d" };
    for (size_t i = 0; i < ARRAY_LEN(typeset); i++)
        if (strncmp(text, typeset[i], strlen(typeset[i])) == 0)
            return strlen(typeset[i]);
    return strspn(text, " \t\r\n,;'\"[]");
}

/* The problem's usual statement gives its examples as: Input: water = "HOH" */
static const char *skip_caption(const char *text, const char *caption)
{
    const char *next = text + strspn(text, " \t");
    if (strncasecmp(next, caption, strlen(caption)) != 0)
        return text;
    next += strlen(caption);
    next += strspn(next, " \t");
    return *next == ':' || *next == '=' ? next + 1 : text;
}

/* The element spelt by `size` letters from `at`; -1 if there is none. */
static int element_at(const struct word *word, size_t at, size_t size)
{
    if (at + size > word->length)
        return -1;
    char symbol[SYMBOL_SIZE] = "";
    memcpy(symbol, word->text + at, size);
    const int element = molecule_element(word->molecule, symbol);
    if (element < 0 || word->any_case || strcmp(word->molecule->symbol[element], symbol) == 0)
        return element;
    return -1;
}

static int readings_after(const struct word *word, size_t at, size_t size)
{
    return element_at(word, at, size) < 0 ? 0 : word->readings[at + size];
}

static int count_readings(const struct word *word)
{
    word->readings[word->length] = 1;
    for (size_t at = word->length; at-- > 0;) {
        const int readings = readings_after(word, at, 1) + readings_after(word, at, 2);
        word->readings[at] = (uint8_t)(readings > 1 ? 2 : readings);
    }
    return word->readings[0];
}

/* Returns where the word stops making sense. */
static size_t refuse_foreign_symbol(const struct word *word, struct error *error)
{
    size_t reach = 0;
    memset(word->readings, 0, word->length + 1);
    for (size_t at = 0; at <= reach; at++)
        for (size_t size = 1; size <= 2; size++)
            if ((!at || word->readings[at]) && element_at(word, at, size) >= 0) {
                word->readings[at + size] = 1;
                reach = at + size > reach ? at + size : reach;
            }

    const char *fault = word->text + reach;
    const bool pair = isupper((unsigned char)fault[0]) && islower((unsigned char)fault[1]);
    const char symbol[] = { fault[0], (char)(pair ? fault[1] : '\0'), '\0' };
    molecule_find(word->molecule, symbol, error);
    if (word->length > strlen(symbol) && word->length <= QUOTED)
        error_prefix(error, "in \"%.*s\", ", (int)word->length, word->text);
    return reach;
}

/* Letter case decides where it can: with C, O and Co, "CO" is two atoms and "Co" is one. */
static bool read_word(struct word *word, struct atoms *atoms, size_t *fault, struct error *error)
{
    word->any_case = false;
    if (!count_readings(word)) {
        word->any_case = true;
        if (!count_readings(word)) {
            *fault = refuse_foreign_symbol(word, error);
            return false;
        }
    }
    for (size_t at = 0; at < word->length;) {
        const size_t size = readings_after(word, at, 2) ? 2 : 1;
        const int element = element_at(word, at, size);
        if (size == 2 && readings_after(word, at, 1)) {
            *fault = at;
            return error_set(error,
                             "\"%.2s\" could be %s or begin with %s; write each symbol in its "
                             "own letter case, or put spaces between atoms",
                             word->text + at, word->molecule->symbol[element],
                             word->molecule->symbol[element_at(word, at, 1)]);
        }
        atoms->elements[atoms->count++] = (uint8_t)element;
        at += size;
    }
    return true;
}

static bool refuse_character(const char *text, struct error *error)
{
    if (*text == '0')
        return error_set(error, "\"0\" is a zero; did you mean the letter O?");
    if (isdigit((unsigned char)*text) || strncmp(text, "\xe2\x82", 2) == 0)
        return error_set(error, "atoms take no numbers: write each one, as in HHO, or use repeat");
    if (*text == '-')
        return error_set(error, "unexpected \"-\" among atoms; in a list, indent every dash alike");
    int length = 1;
    while (text_is_continuation(text[length]))
        length++;
    return error_set(error, "unexpected \"%.*s\" among atoms", length, text);
}

bool atoms_parse(struct atoms *atoms, const struct molecule *molecule, const char *text,
                 size_t *offset, struct error *error)
{
    const size_t size = strlen(text);
    struct atoms parsed = { .elements = memory_new(size, 1) };
    struct word word = { .molecule = molecule, .readings = memory_new(size + 1, 1) };
    const char *next = skip_caption(skip_caption(text, "input"), "water");
    bool good = true;
    while (good && *next) {
        word.text = next;
        word.length = strspn(next, letters);
        size_t advance = word.length ? word.length : separator_length(next);
        if (word.length)
            good = read_word(&word, &parsed, &advance, error);
        else if (!advance)
            good = refuse_character(next, error);
        next += advance;
    }
    free(word.readings);
    if (good) {
        *atoms = parsed;
    } else {
        *offset = (size_t)(next - text);
        free(parsed.elements);
    }
    return good;
}
