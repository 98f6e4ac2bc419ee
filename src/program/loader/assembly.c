#include "program/loader/assembly.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct listing listing_start(const struct compiled *compiled)
{
    return (struct listing){
        .rest = compiled->assembly,
        .file = basename(compiled->name),
        .file_number = -1,
    };
}

static bool has(const struct listing *listing, const char *part)
{
    return memmem(listing->text, listing->length, part, strlen(part)) != NULL;
}

static bool is_directive(const struct listing *listing, const char *name)
{
    return strncmp(listing->text, name, strlen(name)) == 0 && isblank(listing->text[strlen(name)]);
}

static void read_comment(struct listing *listing)
{
    const char *word = listing->text + strspn(listing->text, "#/ ");
    if (strncmp(word, "APP\n", 4) == 0 || has(listing, "Start of file scope inline"))
        listing->hand_written = true;
    else if (strncmp(word, "NO_APP\n", 7) == 0 || has(listing, "End of file scope inline"))
        listing->hand_written = false;
}

/* False if it is no note of a place in the source. */
static bool read_place(struct listing *listing)
{
    char *end = NULL;
    if (is_directive(listing, ".loc")) {
        const long file = strtol(listing->text + strlen(".loc"), &end, 10);
        listing->line = file == listing->file_number ? (int)strtol(end, NULL, 10) : 0;
    } else if (is_directive(listing, ".file")) {
        const long file = strtol(listing->text + strlen(".file"), &end, 10);
        if (file > 0 && listing->file_number < 0 && has(listing, listing->file))
            listing->file_number = file;
    }
    return end != NULL;
}

bool listing_next(struct listing *listing)
{
    while (*listing->rest) {
        const bool indented = isblank(*listing->rest);
        const char *text = listing->text = listing->rest + strspn(listing->rest, " \t");
        listing->length = strcspn(text, "\n");
        listing->rest = text + listing->length + (text[listing->length] != '\0');
        const size_t word = strcspn(text, ": \t\n");
        const bool label = !indented && text[word] == ':';
        if (*text == '#' || *text == '/')
            read_comment(listing);
        else if (listing->length == 0 || read_place(listing) ||
                 (label && *text == '.' && word + 1 == listing->length))
            continue;
        else if (listing->hand_written || (!label && *text != '.'))
            return true;
        else if (label && *text != '.')
            snprintf(listing->function, sizeof listing->function, "%.*s", (int)word, text);
    }
    return false;
}

static bool in_symbol(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.';
}

bool listing_mentions(const struct listing *listing, const char *symbol)
{
    const size_t length = strlen(symbol);
    for (size_t at = 1; at + length <= listing->length; at++)
        if (strncmp(listing->text + at, symbol, length) == 0 && !in_symbol(listing->text[at - 1]) &&
            !in_symbol(listing->text[at + length]))
            return true;
    return false;
}
