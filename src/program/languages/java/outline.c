#include "program/languages/java/outline.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

static bool is_letter(char byte)
{
    return !isascii(byte) || isalnum(byte) || byte == '_' || byte == '$';
}

/* The end of the word, comment, literal or other character that starts here. */
static const char *token_end(const char *at)
{
    const char *end = at + 1;
    if (text_starts_with(at, "//"))
        return at + strcspn(at, "\n");
    if (text_starts_with(at, "/*"))
        return (end = strstr(at + 2, "*/")) ? end + 2 : at + strlen(at);
    if (*at == '"' || *at == '\'') {
        const size_t quotes = text_starts_with(at, "\"\"\"") ? 3 : 1;
        for (end = at + quotes; *end && strncmp(end, at, quotes) != 0;)
            end += *end == '\\' && end[1] ? 2 : 1;
        return *end ? end + quotes : end;
    }
    while (is_letter(*at) && is_letter(*end))
        end++;
    return end;
}

struct java_outline java_outline_of(const char *text)
{
    struct java_outline outline = { .name = "Solution" };
    bool in_package = false, public = false, named_next = false;
    int depth = 0;
    for (const char *at = text, *end; *at; at = end) {
        end = token_end(at);
        const size_t length = (size_t)(end - at);
        depth += (*at == '{') - (*at == '}');
        if (*at == ';' && in_package)
            outline.imports_at = (size_t)(end - text);
        in_package &= *at != ';';
        if (depth || !is_letter(*at))
            continue;
        if (named_next) {
            snprintf(outline.name, sizeof outline.name, "%.*s", (int)length, at);
            break;
        }
        in_package |= text_has_word("package", at, length);
        public |= text_has_word("public", at, length);
        named_next = public && text_has_word("class interface enum record", at, length);
    }
    return outline;
}

static bool is(const char *at, const char *words)
{
    return *at && text_has_word(words, at, (size_t)(token_end(at) - at));
}

/* The start of the next token that is no space or comment. */
static const char *after(const char *at)
{
    do
        at = *at ? token_end(at) : at;
    while (isspace((unsigned char)*at) || text_starts_with(at, "//") || text_starts_with(at, "/*"));
    return at;
}

static const char *find(const char *at, const char *words)
{
    while (*at && !is(at, words))
        at = after(at);
    return at;
}

static const char *closing(const char *brace)
{
    for (int depth = 0; *brace && (depth += (*brace == '{') - (*brace == '}')) > 0;)
        brace = after(brace);
    return brace;
}

/* `from` and `to` point into `text`. */
static void blank(char *text, const char *from, const char *to)
{
    for (char *at = text + (from - text); at < to; at++)
        *at = *at == '\n' ? '\n' : ' ';
}

static bool calls_main(const char *text)
{
    for (const char *at = text; *at; at = after(at))
        if (!is(at, "void") && is(after(at), "main") && is(after(after(at)), "("))
            return true;
    return false;
}

/* Whether `import static a.B.*` names a class of this file. */
static bool is_own(const char *text, const char *star)
{
    const char *name = star - 1;
    while (name > text && is_letter(name[-1]))
        name--;
    for (const char *at = text; *(at = find(at, "class enum interface")); at = after(at))
        if (token_end(after(at)) - after(at) == star - 1 - name &&
            strncmp(after(at), name, (size_t)(star - 1 - name)) == 0)
            return true;
    return false;
}

static void blank_import(char *text, const char *import)
{
    const char *end = find(import, ";"), *last = import;
    for (const char *at = import; at < end; at = after(at))
        last = at;
    char name[100];
    snprintf(name, sizeof name, "%.*s", (int)(token_end(last) - last), last);
    const char *package = is(after(import), "static") ? after(after(import)) : after(import);
    if (*end && (*name == '*' ? !is(package, "java") && !is_own(text, last) : !*find(end, name)))
        blank(text, import, end + 1);
}

void java_blank_tests(char *text)
{
    const bool keeps_main = calls_main(text);
    for (const char *at = text; *at; at = after(at)) {
        const bool is_main = !keeps_main && is(at, "void") && is(after(at), "main");
        const bool is_test =
            *at == '@' && is(after(at), "Test RepeatedTest Before BeforeEach After AfterEach");
        if (!is_main && !is_test)
            continue;
        const char *body = find(at, "{ ;"), *end = closing(body);
        if (*body == '{' && *end)
            blank(text, is_main ? body + 1 : at, is_main ? end : end + 1);
    }
    for (const char *at = find(text, "import"); *at; at = find(after(at), "import"))
        blank_import(text, at);
}

int java_synchronized_above(const char *text, int line)
{
    int found = line, current = 1;
    for (const char *at = text, *counted = text; *(at = find(at, "synchronized")); at = after(at)) {
        for (; counted < at; counted++)
            current += *counted == '\n';
        if (current <= line && !is(after(at), "("))
            found = current;
    }
    return found;
}
