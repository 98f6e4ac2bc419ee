#include "ui/tui/draw/outline.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

#include "ui/tui/draw/syntax.h"

struct scanner {
    const char *source, *text;
    int line;
    bool in_comment;
    const char *name; /* of the latest function, up to its parenthesis */
};

int outline_line_count(const char *source)
{
    int lines = 0;
    for (; *source; lines++) {
        source += strcspn(source, "\n");
        source += *source == '\n';
    }
    return lines;
}

/* The scanner is at the start of a line with `def`. The function is the lines indented further. */
static struct function_lines python_function(struct scanner *scanner)
{
    const size_t indent = strspn(scanner->text, " ");
    struct function_lines function = { scanner->line, scanner->line, scanner->line };
    scanner->name = scanner->text + indent + strlen("def ");
    for (const char *end; *(end = strchrnul(scanner->text, '\n'));) {
        scanner->text = end + 1;
        scanner->line++;
        const size_t next = strspn(scanner->text, " ");
        if (!scanner->text[next] || scanner->text[next] == '\n')
            continue;
        if (next <= indent)
            return function;
        function.last = scanner->line;
    }
    scanner->text += strlen(scanner->text);
    return function;
}

/* A C function is a name and a parenthesis outside all brackets, and then a brace with no semicolon
 * between. */
static struct function_lines next_function(struct scanner *scanner)
{
    struct function_lines function = { 0 };
    for (int braces = 0, parentheses = 0; *scanner->text;) {
        const char *text = scanner->text;
        if ((text == scanner->source || text[-1] == '\n') &&
            text_starts_with(text + strspn(text, " "), "def "))
            return python_function(scanner);
        if (*text == '\n') {
            scanner->line++;
            scanner->text++;
            continue;
        }
        const struct syntax_token token = syntax_token(text, &scanner->in_comment);
        scanner->text += token.length;
        const bool named =
            token.kind == SYNTAX_CALL ||
            (token.kind == SYNTAX_PLAIN && (isalpha((unsigned char)*text) || *text == '_') &&
             scanner->text[strspn(scanner->text, " ")] == '(');
        if (named && !braces && !parentheses) {
            function.first = scanner->line;
            scanner->name = text;
        }
        if (token.kind != SYNTAX_PLAIN)
            continue;
        parentheses += (*text == '(') - (*text == ')');
        if (*text == ';' && !braces)
            function.first = 0;
        if (*text == '{' && !braces++)
            function.brace = scanner->line;
        if (*text == '}' && braces && !--braces && function.first) {
            function.last = scanner->line;
            return function;
        }
    }
    return (struct function_lines){ 0 };
}

struct function_lines outline_function_at(const char *source, int line)
{
    struct scanner scanner = { source, .text = source, .line = 1 };
    struct function_lines function;
    do
        function = next_function(&scanner);
    while (function.last && function.last < line);
    return function.first <= line ? function : (struct function_lines){ 0 };
}

struct function_lines outline_function_named(const char *source, const char *name)
{
    struct scanner scanner = { source, .text = source, .line = 1, .name = "" };
    const size_t length = strlen(name);
    struct function_lines function;
    do
        function = next_function(&scanner);
    while (function.last &&
           (strncmp(scanner.name, name, length) != 0 || !strchr("( ", scanner.name[length])));
    return function;
}
