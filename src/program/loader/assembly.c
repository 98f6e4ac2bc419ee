#include "program/loader/assembly.h"
#include "base/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct assembly assembly_start(const struct compiled *compiled)
{
    return (struct assembly){
        .rest = compiled->assembly,
        .file = basename(compiled->name),
        .file_number = -1,
    };
}

bool assembly_defines(const struct compiled *compiled, const char *function)
{
    char label[sizeof(struct assembly_symbol)];
    snprintf(label, sizeof label, "\n%s:", function);
    return compiled->assembly && strstr(compiled->assembly, label);
}

static bool has(const struct assembly *assembly, const char *part)
{
    return memmem(assembly->text, assembly->length, part, strlen(part)) != NULL;
}

static bool is_directive(const struct assembly *assembly, const char *name)
{
    return strncmp(assembly->text, name, strlen(name)) == 0 &&
           isblank(assembly->text[strlen(name)]);
}

static void read_comment(struct assembly *assembly)
{
    const char *word = assembly->text + strspn(assembly->text, "#/ ");
    if (strncmp(word, "APP\n", 4) == 0 || has(assembly, "Start of file scope inline"))
        assembly->inline_asm = true;
    else if (strncmp(word, "NO_APP\n", 7) == 0 || has(assembly, "End of file scope inline"))
        assembly->inline_asm = false;
}

/* Reads a .loc or .file directive. False if the line is neither. */
static bool read_location(struct assembly *assembly)
{
    char *end = NULL;
    if (is_directive(assembly, ".loc")) {
        const long file = strtol(assembly->text + strlen(".loc"), &end, 10);
        assembly->line = file == assembly->file_number ? (int)strtol(end, NULL, 10) : 0;
    } else if (is_directive(assembly, ".file")) {
        const long file = strtol(assembly->text + strlen(".file"), &end, 10);
        if (file > 0 && assembly->file_number < 0 && has(assembly, assembly->file))
            assembly->file_number = file;
    }
    return end != NULL;
}

bool assembly_next(struct assembly *assembly)
{
    while (*assembly->rest) {
        const bool indented = isblank(*assembly->rest);
        const char *text = assembly->text = assembly->rest + strspn(assembly->rest, " \t");
        assembly->length = strcspn(text, "\n");
        assembly->rest = text + assembly->length + (text[assembly->length] != '\0');
        const size_t word = strcspn(text, ": \t\n");
        const bool label = !indented && text[word] == ':';
        if (*text == '#' || *text == '/')
            read_comment(assembly);
        else if (assembly->length == 0 || read_location(assembly) ||
                 (label && *text == '.' && word + 1 == assembly->length))
            continue;
        else if (assembly->inline_asm || (!label && *text != '.'))
            return true;
        else if (label && *text != '.')
            snprintf(assembly->function, sizeof assembly->function, "%.*s", (int)word, text);
    }
    return false;
}

static bool is_symbol_character(char character)
{
    return isalnum((unsigned char)character) || character == '_' || character == '.';
}

bool assembly_mentions(const struct assembly *assembly, const char *symbol)
{
    const size_t length = strlen(symbol);
    for (size_t at = 1; at + length <= assembly->length; at++)
        if (strncmp(assembly->text + at, symbol, length) == 0 &&
            !is_symbol_character(assembly->text[at - 1]) &&
            !is_symbol_character(assembly->text[at + length]))
            return true;
    return false;
}

bool assembly_next_symbol(const struct assembly *assembly, struct assembly_symbol *symbol)
{
    const char *text = assembly->text;
    size_t at = symbol->end ? symbol->end : strcspn(text, " \t\n");
    while (at < assembly->length && (!is_symbol_character(text[at]) || text[at - 1] == '%' ||
                                     is_symbol_character(text[at - 1])))
        at++;
    for (symbol->end = at; is_symbol_character(text[symbol->end]);)
        symbol->end++;
    snprintf(symbol->name, sizeof symbol->name, "%.*s", (int)(symbol->end - at), text + at);
    return at < assembly->length;
}

static bool is_call(const struct assembly *assembly)
{
    return is_directive(assembly, "call") || is_directive(assembly, "callq") ||
           is_directive(assembly, "bl");
}

struct assembly_symbol assembly_callee(const struct assembly *assembly)
{
    struct assembly_symbol symbol = { 0 };
    if (is_call(assembly) && !assembly_calls_pointer(assembly))
        assembly_next_symbol(assembly, &symbol);
    return symbol;
}

bool assembly_calls_pointer(const struct assembly *assembly)
{
    return is_directive(assembly, "blr") ||
           (is_call(assembly) && has(assembly, "*") && !has(assembly, "@"));
}

bool assembly_calls(const struct assembly *at, const char *names)
{
    const struct assembly_symbol callee = assembly_callee(at);
    return *callee.name && text_has_word(names, callee.name, strlen(callee.name));
}

bool assembly_branches(const struct assembly *at)
{
    const size_t length = strcspn(at->text, " \t\n");
    return (*at->text == 'j' && !text_starts_with(at->text, "jmp")) ||
           text_starts_with(at->text, "b.") ||
           text_has_word("beq bne blt ble bgt bge bhi bls bcs bcc cbz cbnz tbz tbnz", at->text,
                         length);
}

bool assembly_prints(const struct assembly *at)
{
    /* The second is a member of C++'s ostream. */
    return text_starts_with(assembly_callee(at).name, "_ZNSo") ||
           assembly_calls(at,
                          "printf fprintf vprintf vfprintf puts fputs putchar putc fputc fwrite "
                          "write dprintf");
}
