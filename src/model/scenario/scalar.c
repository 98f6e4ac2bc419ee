#include "model/scenario/scalar.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool place_blame(struct place place, struct error *error)
{
    return error_prefix(error, "%zu:%zu: ", place.line, place.column);
}

void scalar_write(FILE *out, struct place place, const char *text)
{
    fprintf(out, "\"%zu:%zu%c", place.line, place.column, place.verbatim ? '+' : '~');
    for (;;) {
        const size_t plain = strcspn(text, "\"\\\n");
        fwrite(text, 1, plain, out);
        text += plain;
        if (!*text)
            break;
        fprintf(out, "\\%c", *text == '\n' ? 'n' : *text);
        text++;
    }
    fputc('"', out);
}

const char *scalar_text(const char *scalar)
{
    return scalar + strcspn(scalar, "+~") + 1;
}

bool scalar_blame(const char *scalar, size_t offset, struct error *error)
{
    char *end = NULL;
    struct place place = { .line = strtoul(scalar, &end, 10) };
    place.column = strtoul(end + 1, &end, 10);
    if (*end == '+')
        place.column += scalar_columns(end + 1, offset);
    return place_blame(place, error);
}

bool scalar_spells_null(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}

size_t scalar_columns(const char *text, size_t size)
{
    size_t columns = 0;
    for (size_t i = 0; i < size; i++)
        columns += text[i] && ((unsigned char)text[i] & 0xc0U) != 0x80;
    return columns;
}
