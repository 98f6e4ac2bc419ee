#include "model/scenario/scalar.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "base/text.h"

bool position_error(struct position position, struct error *error)
{
    return error_prefix(error, "%zu:%zu: ", position.line, position.column);
}

void scalar_write(FILE *out, struct position position, const char *text)
{
    fprintf(out, "\"%zu:%zu%c", position.line, position.column, position.verbatim ? '+' : '~');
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

char *scalar_copy_line(const char *scalar)
{
    char *line = scalar && *scalar_text(scalar) ? memory_string(scalar_text(scalar)) : NULL;
    for (char *next = line; next && *next; next++)
        if (*next == '\n')
            *next = ' ';
    return line;
}

bool scalar_error(const char *scalar, size_t offset, struct error *error)
{
    char *end = NULL;
    struct position position = { .line = strtoul(scalar, &end, 10) };
    position.column = strtoul(end + 1, &end, 10);
    if (*end == '+')
        position.column += text_characters(end + 1, offset);
    return position_error(position, error);
}

bool scalar_spells_null(const char *text)
{
    return !*text || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0;
}
