#include "program/loader/mangling.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/shim.h"

/* Past the marks of a local or nested name, and a member's qualifiers; NULL for a C name. */
static const char *outermost_name(const char *symbol)
{
    return text_starts_with(symbol, "_Z") ? symbol + 2 + strspn(symbol + 2, "ZNVKROL") : NULL;
}

bool mangling_is_library(const char *symbol)
{
    const char *name = outermost_name(symbol);
    return name &&
           (islower((unsigned char)*name) ? text_has_word("nw na dl da", name, 2)
                                          : *name == 'S' || text_starts_with(name, "9__gnu_cxx"));
}

bool mangling_is_quiet(const char *symbol)
{
    const char *name = outermost_name(symbol);
    return name && (text_starts_with(name, "St7__quiet") || text_starts_with(name, "So"));
}

struct variable_name mangling_readable(const char *symbol)
{
    struct variable_name readable = { "" };
    const char *at = outermost_name(symbol);
    if (at && text_starts_with(at, "St")) {
        at += 2;
        text_append(readable.text, sizeof readable.text, "std%s",
                    islower((unsigned char)*at) ? "::operator" : "");
    }
    for (bool nested = true; at && nested && isdigit((unsigned char)*at);) {
        char *name = NULL;
        const size_t wanted = strtoul(at, &name, 10), length = strnlen(name, wanted);
        text_append(readable.text, sizeof readable.text, "%s%.*s", *readable.text ? "::" : "",
                    (int)length, name);
        at = name + length;
        nested = symbol[2] == 'N';
    }
    if (!*readable.text)
        text_append(readable.text, sizeof readable.text, "%s", symbol);
    return readable;
}

struct global_function {
    const char *symbol;
    size_t length;
    struct variable_name name;
    bool keeps_symbol;
};

struct global_functions {
    struct global_function *items;
    size_t count, capacity;
};

static size_t symbol_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool is_taken(const char *assembly, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = assembly; (at = strstr(at + 1, name));)
        if ((at[-1] == '\n' && at[length] == ':') || (at[-1] == '\t' && at[length] == '@'))
            return true;
    return shim_resolve(name) && !text_starts_with(name, "release");
}

/* NULL unless the symbol here is of a function that is in no class or namespace, and no template.
 */
static const struct global_function *note(struct global_functions *functions, const char *assembly,
                                          const char *symbol)
{
    char *name = NULL;
    const size_t length = symbol_length(symbol);
    const size_t name_length = strtoul(symbol + 2 + (symbol[2] == 'L'), &name, 10);
    if (!name_length || name_length >= sizeof(struct variable_name) ||
        name + name_length >= symbol + length || name[name_length] == 'I')
        return NULL;
    struct global_function found = { symbol, length, mangling_readable(symbol), false };
    for (struct global_function *known = functions->items;
         known && known < functions->items + functions->count; known++) {
        if (known->length == length && memcmp(known->symbol, symbol, length) == 0)
            return known;
        if (strcmp(known->name.text, found.name.text) == 0)
            known->keeps_symbol = found.keeps_symbol = true;
    }
    found.keeps_symbol |= is_taken(assembly, found.name.text);
    functions->items =
        memory_reserve(functions->items, &functions->capacity, functions->count + 1, sizeof found);
    functions->items[functions->count] = found;
    return &functions->items[functions->count++];
}

char *mangling_undo(const char *assembly)
{
    struct global_functions functions = { 0 };
    for (const char *at = assembly; (at = strstr(at, "_Z")); at += symbol_length(at))
        note(&functions, assembly, at);
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    const char *rest = assembly;
    for (const char *at = assembly; (at = strstr(at, "_Z")); at += symbol_length(at)) {
        const struct global_function *function = note(&functions, assembly, at);
        if (!function || function->keeps_symbol)
            continue;
        fprintf(out, "%.*s%s", (int)(at - rest), rest, function->name.text);
        rest = at + function->length;
    }
    fputs(rest, out);
    fclose(out);
    free(functions.items);
    return text;
}
