#include "program/loader/cpp_outline.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

enum { DEEPEST_SCOPE = 16 };

static void blank(char *start, const char *end)
{
    for (; start < end; start++)
        if (*start != '\n')
            *start = ' ';
}

static char *end_of_literal(char *quote)
{
    char *at = quote + 1;
    while (*at && *at != *quote && *at != '\n')
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return at;
}

char *cpp_outline_code(const char *source)
{
    char *code = memory_string(source);
    for (char *at = code, *end; *at; at = end) {
        const bool in_number = at > code && isxdigit((unsigned char)at[-1]);
        if (text_starts_with(at, "//")) {
            end = at + strcspn(at, "\n");
            blank(at, end);
        } else if (text_starts_with(at, "/*")) {
            end = strstr(at + 2, "*/");
            end = end ? end + 2 : strchr(at, '\0');
            blank(at, end);
        } else if (*at == '"' || (*at == '\'' && !in_number)) {
            end = end_of_literal(at);
            blank(at + 1, end);
            end += *end != '\0';
        } else {
            end = at + 1;
        }
    }
    return code;
}

struct token {
    const char *text;
    size_t length;
};

/* A word, "::" or one character. Directives are skipped. */
static struct token next(struct token token)
{
    const char *at = token.text + token.length;
    while (*(at += strspn(at, " \t\n\f\v")) == '#')
        do
            at += 1 + strcspn(at + 1, "\n");
        while (*at && at[-1] == '\\');
    size_t length = 0;
    while (isalnum((unsigned char)at[length]) || at[length] == '_')
        length++;
    return (struct token){ at, length ? length : text_starts_with(at, "::") ? 2 : *at != '\0' };
}

static bool is(struct token token, const char *words)
{
    return token.length && text_has_word(words, token.text, token.length);
}

static struct token closing(struct token brace)
{
    for (int depth = 0; brace.length; brace = next(brace))
        if ((depth += is(brace, "{") - is(brace, "}")) == 0)
            break;
    return brace;
}

struct scope {
    struct token name; /* empty for `extern "C"` and an unnamed namespace */
    bool is_class, opens;
};

static struct cpp_declaration declared_in(const struct scope *scopes, int depth,
                                          struct token parenthesis)
{
    struct cpp_declaration found = { depth && scopes[depth - 1].is_class, "", parenthesis.text };
    for (int i = 0; i < depth; i++)
        if (scopes[i].name.length)
            text_append(found.scope, sizeof found.scope, "%s%.*s", *found.scope ? "::" : "",
                        (int)scopes[i].name.length, scopes[i].name.text);
    return found;
}

struct cpp_declaration cpp_outline_find(const char *code, const char *function)
{
    struct cpp_declaration found = { 0 };
    struct scope scopes[DEEPEST_SCOPE + 1], pending = { 0 };
    struct token before = { code, 0 }, earlier = before;
    int depth = 0;
    for (struct token at = next(before); at.length && !found.is_member; at = next(at)) {
        const struct token after = next(at);
        if (is(at, "class struct namespace extern")) {
            const bool named = !is(at, "extern") && !is(after, "{");
            pending = (struct scope){ { after.text, named ? after.length : 0 },
                                      is(at, "class struct"),
                                      true };
        } else if (is(at, "{") && pending.opens && depth < DEEPEST_SCOPE) {
            scopes[depth++] = pending;
        } else if (is(at, "{")) {
            at = closing(at);
        } else if (is(at, "}") && depth) {
            depth--;
        } else if (is(at, function) && is(after, "(") && !is(before, ": , . = (")) {
            scopes[depth] = (struct scope){ earlier, true, true };
            found = declared_in(scopes, depth + is(before, "::"), after);
        }
        pending.opens &= !is(at, "{ } ; ( =");
        earlier = before;
        before = at;
    }
    return found;
}

void cpp_outline_drop_main(char *code, char *source)
{
    const struct cpp_declaration function = cpp_outline_find(code, "main");
    const char *body = function.parameters ? strpbrk(function.parameters, "{;") : NULL;
    if (!body || *body != '{' || *function.scope)
        return;
    const char *end = closing((struct token){ body, 1 }).text;
    for (size_t at = (size_t)(body - code) + 1; *end && code + at < end; at++) {
        if (code[at] == '#')
            at += strcspn(code + at, "\n");
        else if (code[at] != '\n')
            code[at] = source[at] = ' ';
    }
}
