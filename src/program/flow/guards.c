#include "program/flow/guards.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/parser.h"

struct guards {
    bool gaps;
    bool renewed; /* made unset at its declaration */
    bool ended;   /* pointers to it dangle once its block has ended */
};

static bool is_array(struct c_type type)
{
    return type.dimensions > 0;
}

/* Whether the type or a member of it is one. The C library's members, which begin with two
 * underscores, are never touched by the solution. `reserved` has a flag for each name. */
static bool has_array(const struct parser *parser, const bool *reserved, struct c_type type)
{
    bool found = is_array(type);
    for (uint32_t at = type.members; at && !found; at = parser->members[at].next)
        found = !reserved[parser->members[at].key] &&
                has_array(parser, reserved, parser->members[at].type);
    return found;
}

/* The word before the "(" that is open at this lexeme, if there is one in its statement; or "". */
static const char *callee_around(const struct lexeme *lexeme)
{
    for (int closed = 0; lexeme->kind != LEXEME_END && !lexeme_is(lexeme, "; { }"); lexeme--)
        if ((closed += lexeme_is(lexeme, ")") - lexeme_is(lexeme, "(")) < 0)
            return lexeme[-1].text;
    return "";
}

/* These use a whole object of a known type. pthread_create() hands its last argument on. */
static bool is_used_whole(const struct lexeme *address_sign)
{
    static const char *const starts[] = { "sem_",   "pthread_",  "mtx_",        "cnd_",
                                          "clock_", "nanosleep", "gettimeofday" };
    const char *callee = callee_around(address_sign);
    if (strcmp(callee, "pthread_create") == 0)
        return lexeme_is(address_sign - 1, "(");
    for (size_t i = 0; i < ARRAY_LEN(starts); i++)
        if (text_starts_with(callee, starts[i]))
            return true;
    return false;
}

/* Whether its address is taken in the rest of its block. */
static bool is_lent(const struct parser *parser, const struct c_local *local)
{
    const struct lexeme *lexemes = parser->lexemes.items;
    int depth = 0;
    for (const struct lexeme *at = lexemes + (local->parameter ? local->end : local->name + 1);
         at->kind != LEXEME_END && depth >= 0; at++) {
        depth += lexeme_is(at, "{") - lexeme_is(at, "}");
        if (at->name != lexemes[local->name].name || lexeme_is(at - 1, ". ->"))
            continue;
        const struct lexeme *before = at - 1 - lexeme_is(at - 1, "(");
        if (lexeme_is(before, "&") && !lexeme_is(at + 1, "->") && !is_used_whole(before))
            return true;
    }
    return false;
}

/* Whether the declaration can take another declarator, to no other effect. */
static bool is_extensible(const struct parser *parser, const struct c_local *local)
{
    for (uint32_t at = local->specifiers; at < local->declarator; at++)
        if (lexeme_is(&parser->lexemes.items[at],
                      "__auto_type register _Alignas cleanup __cleanup__"))
            return false;
    return true;
}

/* clang lets nothing jump into the scope of a variable that has a cleanup. */
static bool has_label_ahead(const struct lexeme *at)
{
    for (int depth = 0; at->kind != LEXEME_END && depth >= 0; at++) {
        depth += lexeme_is(at, "{") - lexeme_is(at, "}");
        if (lexeme_is(at, "case") ||
            (at->name && lexeme_is(at + 1, ":") && lexeme_is(at - 1, "; { } : ) else")))
            return true;
    }
    return false;
}

static struct guards guards_of(const struct parser *parser, const bool *reserved,
                               const struct c_local *local)
{
    if (reserved[parser->lexemes.items[local->name].name] || !is_extensible(parser, local))
        return (struct guards){ 0 };
    const bool lent = has_array(parser, reserved, local->type) || is_lent(parser, local);
    return (struct guards){ .gaps = lent,
                            .renewed = !local->initialized && local->repeats,
                            .ended = lent && local->nested &&
                                     !has_label_ahead(&parser->lexemes.items[local->end]) };
}

/* Text to put before a lexeme. A local's initializer may declare others, so these need sorting. */
struct insertion {
    uint32_t before;
    char *text;
};

static int compare_insertions(const void *left, const void *right)
{
    const uint32_t first = ((const struct insertion *)left)->before;
    const uint32_t second = ((const struct insertion *)right)->before;
    return (first > second) - (first < second);
}

/* An array of pointers can be declared whatever the specifiers are. After structs, the gap is one
 * more of them. */
static char *text_before(const struct c_local *local)
{
    const bool structs = is_array(local->type) && local->type.members;
    const int length = structs ? 1 : is_array(local->type) ? 4 : 2;
    char text[64];
    snprintf(text, sizeof text, " %s" GUARD_GAP "%u[%d], ", structs ? "" : "*", local->name,
             length);
    return memory_string(text);
}

/* gcc gives no place to a variable that is not mentioned, so the hook is passed the gaps too. */
static char *text_after(const struct c_local *local, const char *name, struct guards guards)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    if (guards.renewed || guards.ended)
        fprintf(out, ", *" GUARD_MARK "%s[1]", name);
    if (guards.ended)
        fputs(" __attribute__((__cleanup__(" GUARD_END_HOOK ")))", out);
    fprintf(out, ", *" GUARD_PREFIX "end%u[1] = { " GUARD_HOOK "(%s%s, ", local->name,
            guards.renewed ? GUARD_MARK : "", guards.renewed ? name : "0");
    if (guards.gaps)
        fprintf(out, GUARD_GAP "%u, ", local->name);
    else
        fputs("0, ", out);
    if (is_array(local->type) && !local->initialized)
        fprintf(out, "__builtin_choose_expr(__builtin_constant_p(sizeof %s), 0, %s), sizeof %s) }",
                name, name, name);
    else
        fputs("0, 0) }", out);
    fclose(out);
    return text;
}

/* It opens a block, in which the copy hides the parameter. */
static char *text_for_parameter(const struct c_local *local, const char *name, struct guards guards)
{
    char *before = text_before(local), *after = text_after(local, name, guards), *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    fprintf(out, " __typeof__(%s) __passed_%s = %s; { __typeof__(%s) %s %s = __passed_%s %s; ",
            name, name, name, name, before, name, name, after);
    fclose(out);
    free(before);
    free(after);
    return text;
}

static char *with_insertions(const struct parser *parser, struct insertion *insertions,
                             size_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    /* The first line names the file, and must stay first. */
    const char *rest = parser->lexemes.items[1].source;
    fprintf(out,
            "%.*s void *" GUARD_HOOK
            "(void *, void *, const volatile void *, unsigned long), " GUARD_END_HOOK "(void *); ",
            (int)(rest - parser->request->text), parser->request->text);
    qsort(insertions, count, sizeof *insertions, compare_insertions);
    for (size_t i = 0; i < count; i++) {
        const char *place = parser->lexemes.items[insertions[i].before].source;
        fprintf(out, "%.*s%s", (int)(place - rest), rest, insertions[i].text);
        rest = place;
        free(insertions[i].text);
    }
    fputs(rest, out);
    fclose(out);
    return text;
}

static bool may_run(const void *runs_main, const char *function)
{
    return strcmp(function, "main") != 0 || *(const bool *)runs_main;
}

bool guards_add(const char *text, const char *file, bool runs_main, char **guarded)
{
    const struct flow_request request = { .text = text,
                                          .file = file,
                                          .skips_system = true,
                                          .is_reachable = may_run,
                                          .context = &runs_main };
    struct parser parser = parser_read(&request);
    const struct lexeme *lexemes = parser.lexemes.items;
    bool *reserved = memory_new(parser.lexemes.names.count + 1, sizeof *reserved);
    for (size_t i = 0; i < parser.lexemes.count; i++)
        reserved[lexemes[i].name] = text_starts_with(lexemes[i].text, "__");
    struct insertion *insertions = memory_new(2 * parser.local_count + 1, sizeof *insertions);
    size_t count = 0;
    const bool parsed = !parser.failed_at;
    for (size_t i = 0; parsed && i < parser.local_count; i++) {
        const struct c_local *local = &parser.locals[i];
        const struct guards guards = guards_of(&parser, reserved, local);
        if (guards.gaps && local->parameter) {
            insertions[count++] =
                (struct insertion){ local->end,
                                    text_for_parameter(local, lexemes[local->name].text, guards) };
            insertions[count++] = (struct insertion){ local->last, memory_string("} ") };
            continue;
        }
        if (guards.gaps)
            insertions[count++] = (struct insertion){ local->declarator, text_before(local) };
        if (guards.gaps || guards.renewed)
            insertions[count++] =
                (struct insertion){ local->end,
                                    text_after(local, lexemes[local->name].text, guards) };
    }
    *guarded = count ? with_insertions(&parser, insertions, count) : NULL;
    free(insertions);
    free(reserved);
    parser_free(&parser);
    return parsed;
}
