#include "program/loader/cpp_outline.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/cpp_token.h"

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

struct scope {
    struct token name; /* empty for `extern "C"` and an unnamed namespace */
    bool is_class, opens;
};

static struct cpp_declaration declared_in(const struct scope *scopes, int depth,
                                          struct token parenthesis)
{
    struct cpp_declaration found = { .is_member = depth && scopes[depth - 1].is_class,
                                     .parameters = parenthesis.text };
    for (int i = 0; i < depth; i++)
        if (scopes[i].name.length)
            text_append(found.scope, sizeof found.scope, "%s%.*s", *found.scope ? "::" : "",
                        (int)scopes[i].name.length, scopes[i].name.text);
    return found;
}

/* A walk over the functions that are declared outside any other. */
struct walk {
    struct scope scopes[DEEPEST_SCOPE + 1], pending;
    struct token at, before, earlier;
    int depth;
};

static struct walk walk_start(const char *code)
{
    const struct token start = { code, 0 };
    return (struct walk){ .at = start, .before = start, .earlier = start };
}

/* Leaves walk->at on the function's name. False at the end. */
static bool walk_next(struct walk *walk, struct cpp_declaration *found)
{
    for (;;) {
        walk->earlier = walk->before;
        walk->before = walk->at;
        const struct token at = walk->at = next(walk->at), after = next(at);
        if (!at.length)
            return false;
        if (is(at, "class struct namespace extern")) {
            const bool named = !is(at, "extern") && !is(after, "{");
            walk->pending = (struct scope){ { after.text, named ? after.length : 0 },
                                            is(at, "class struct"),
                                            true };
        } else if (is(at, "{") && walk->pending.opens && walk->depth < DEEPEST_SCOPE) {
            walk->scopes[walk->depth++] = walk->pending;
        } else if (is(at, "{")) {
            walk->at = closing(at);
        } else if (is(at, "}") && walk->depth) {
            walk->depth--;
        } else if (isalpha((unsigned char)*at.text) && is(after, "(") &&
                   !is(walk->before, ": , . = ( < operator")) {
            walk->scopes[walk->depth] = (struct scope){ walk->earlier, true, true };
            *found = declared_in(walk->scopes, walk->depth + is(walk->before, "::"), after);
            return true;
        }
        walk->pending.opens &= !is(at, "{ } ; ( =");
    }
}

/* A member is likelier than a function outside a class, and one of the usual class likelier still.
 * The definition of a member outside its class may leave out the namespace. */
static int likelihood(const struct walk *walk, const struct cpp_declaration *function)
{
    if (!function->is_member)
        return 1;
    if (is(walk->before, "::"))
        return 2;
    return is(walk->scopes[walk->depth - 1].name, "H2O") ? 4 : 3;
}

struct cpp_declaration cpp_outline_find(const char *code, const char *function)
{
    struct cpp_declaration best = { 0 }, found;
    int most = 0;
    for (struct walk walk = walk_start(code); walk_next(&walk, &found);) {
        const int likely = is(walk.at, function) ? likelihood(&walk, &found) : -1;
        found.has_rival =
            likely == most && (best.has_rival || strcmp(best.scope, found.scope) != 0);
        if (likely >= most) {
            best = found;
            most = likely;
        }
    }
    return best;
}

const char *cpp_outline_last_name(const char *scope)
{
    const char *colon = strrchr(scope, ':');
    return colon ? colon + 1 : scope;
}

/* The brace that opens a function's body, if that follows its parameters; else no token. */
static struct token body_of(struct cpp_declaration function)
{
    const struct token after = next(closing((struct token){ function.parameters, 1 }));
    return is(after, "{") ? after : (struct token){ after.text, 0 };
}

/* Directives count too. */
static bool is_mentioned_elsewhere(const char *code, struct token name)
{
    const char *end = strchr(code, '\0');
    for (const char *at = code; (at = memmem(at, (size_t)(end - at), name.text, name.length)); at++)
        if (at != name.text && is_same(next((struct token){ at, 0 }), name) &&
            (at == code || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')))
            return true;
    return false;
}

static void drop_body(char *code, char *source, struct token body)
{
    const size_t start = (size_t)(body.text - code), end = (size_t)(closing(body).text - code);
    for (size_t at = start; code[at] && at <= end; at++) {
        if (code[at] == '#')
            at += strcspn(code + at, "\n") - 1;
        else if (code[at] != '\n')
            code[at] = source[at] = at == start ? ';' : ' ';
    }
}

void cpp_outline_drop_unused(char *code, char *source, const char *kept)
{
    /* A function may be called with no mention: as a constructor, or from a header. */
    const bool implicit = strstr(code, "constructor") || strstr(code, "include \"");
    for (bool dropped = true; dropped;) {
        struct cpp_declaration function;
        dropped = false;
        for (struct walk walk = walk_start(code); walk_next(&walk, &function);) {
            const struct token body = body_of(function);
            if (function.is_member || !body.length || !*closing(body).text || is(walk.at, kept) ||
                (!is(walk.at, "main") && (implicit || is_mentioned_elsewhere(code, walk.at))))
                continue;
            drop_body(code, source, body);
            dropped = true;
        }
    }
}

bool cpp_outline_only_prints(struct cpp_declaration function)
{
    const struct token none = { "", 0 }, body = function.parameters ? body_of(function) : none;
    if (!body.length)
        return false;
    struct token name = none, before = body;
    for (struct token at = { function.parameters, 1 }; at.length && !is(at, ")"); at = next(at))
        name = at;
    int depth = 0, printed_at = -1; /* the depth of parentheses of what the statement prints */
    const char *end = closing(body).text;
    for (struct token at = next(body); at.text < end; before = at, at = next(at)) {
        depth += is(at, "(") - is(at, ")");
        if (is(at, "cout cerr printf"))
            printed_at = depth + is(at, "printf");
        else if (is(at, "; { }") || (is(at, ",") && depth == 0))
            printed_at = -1;
        else if (is_same(at, name) && (depth != printed_at || !is(before, depth ? "," : "<") ||
                                       !is(next(at), depth ? ", )" : "< ;")))
            return false;
    }
    return true;
}
