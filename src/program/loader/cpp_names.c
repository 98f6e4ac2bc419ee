#include "program/loader/cpp_names.h"

#include <stdlib.h>

#include "base/memory.h"

enum { MARGIN = 8 };

static bool is_name(const struct cpp_names *names, int at)
{
    const struct token token = names->words[at].token;
    return token.length && (isalpha((unsigned char)*token.text) || *token.text == '_') &&
           !is(token, "return else do case new delete throw operator override final noexcept");
}

int word_enclosing(const struct cpp_names *names, int at)
{
    while (--at >= names->first && names->words[at].partner <= at)
        at = names->words[at].partner;
    return at >= names->first ? at : 0;
}

static void read_words(struct cpp_names *names, const char *code)
{
    for (struct token at = next((struct token){ code, 0 }); at.length; at = next(at))
        names->end++;
    names->words = memory_new((size_t)names->end + MARGIN, sizeof *names->words);
    int *open = memory_new((size_t)names->end, sizeof *open), depth = 0;
    struct token token = { code, 0 };
    for (int at = 0; at < names->end + MARGIN; at++) {
        token = at < names->first ? token : next(token);
        struct cpp_word *word = &names->words[at];
        *word = (struct cpp_word){ token, at, NAME_NONE };
        if (is(token, "( { [")) {
            open[depth++] = at;
        } else if (is(token, ") } ]") && depth) {
            word->partner = open[--depth];
            names->words[word->partner].partner = at;
        } else if (is_name(names, at)) {
            const bool selected = word_is(names, at - 1, ".") || word_begins(names, at - 2, "->");
            word->use = selected ? NAME_SELECTED : NAME_OTHER;
        }
    }
    free(open);
}

static bool names_class(const struct cpp_names *names, int at)
{
    return word_is(names, at - 1, "class struct") && word_is(names, at + 1, "{ : final");
}

/* The one declaration that starts here, at the top level or in a class. */
static struct cpp_item item_at(const struct cpp_names *names, int start, int limit)
{
    struct cpp_item item = { ITEM_VARIABLES, start, limit, 0 };
    bool has_parameters = false, has_value = false;
    for (int at = start; at < limit; at = word_after(names, at)) {
        const int after = word_after(names, at);
        if (names_class(names, at))
            item.kind = ITEM_CLASS, item.owner = at;
        else if (word_is(names, at, "::") && word_is(names, at + 2, "( = ;") && !has_parameters &&
                 !has_value && !item.owner)
            item.owner = at - 1;
        has_parameters |= word_is(names, at, "(");
        has_value |= word_is(names, at, "=") && !has_parameters;
        const bool ends_body = word_is(names, at, "{") && has_parameters &&
                               item.kind != ITEM_CLASS && !word_is(names, after, ", { ( )");
        if (ends_body || word_is(names, at, ";")) {
            item.kind = ends_body && !has_value ? ITEM_FUNCTION : item.kind;
            item.end = after;
            break;
        }
    }
    return item;
}

/* `a * b` and `a > b` are not told from declarations, so only a parameter may follow a sign. */
static void mark_locals(const struct cpp_names *names, int parameters, int end)
{
    for (int at = parameters; at < end; at++) {
        const bool is_parameter = at < names->words[parameters].partner;
        if (names->words[at].use != NAME_OTHER || !word_is(names, at + 1, "= ; , ) ( { [ :") ||
            !(is_name(names, at - 1) || (is_parameter && word_is(names, at - 1, "> * &"))))
            continue;
        const int block = is_parameter ? 0 : word_enclosing(names, at);
        const int last = word_is(names, block, "{") ? names->words[block].partner : end;
        for (int use = at; use < last; use++)
            if (names->words[use].use == NAME_OTHER && !word_is(names, use - 1, "::") &&
                is_same(names->words[use].token, names->words[at].token))
                names->words[use].use = NAME_LOCAL;
    }
}

static void mark_declared(const struct cpp_names *names, struct cpp_item item)
{
    bool in_value = false;
    for (int at = item.start; at < item.end; at = word_after(names, at)) {
        in_value = word_is(names, at, "=") || (in_value && !word_is(names, at, ","));
        if (item.kind == ITEM_CLASS && word_is(names, at, "{")) {
            for (int inner = at + 1; inner < names->words[at].partner;) {
                const struct cpp_item member = item_at(names, inner, names->words[at].partner);
                mark_declared(names, member);
                inner = member.end;
            }
        } else if (!in_value && names->words[at].use == NAME_OTHER &&
                   word_is(names, at + 1, "= ; , [ ( {") &&
                   !(word_is(names, at + 2, ")") && word_is(names, at + 3, ">")) &&
                   (item.kind != ITEM_CLASS || word_is(names, at - 1, "} , *"))) {
            names->words[at].use = NAME_DECLARED;
            if (item.kind == ITEM_FUNCTION && word_is(names, at + 1, "(")) {
                mark_locals(names, at + 1, item.end);
                return;
            }
        }
    }
}

/* Past the head of a namespace or of `extern "C" {`, or its closing brace; else `at` itself. */
static int past_scope(const struct cpp_names *names, int at)
{
    int brace = at;
    if (word_is(names, at, "namespace extern") || word_is(names, at + 1, "namespace"))
        while (brace < names->end && !word_is(names, brace, "{ ; ("))
            brace++;
    return word_is(names, brace, "{ }") ? brace + 1 : at;
}

struct cpp_names cpp_names_of(const char *code)
{
    struct cpp_names names = { .first = MARGIN, .end = MARGIN };
    read_words(&names, code);
    names.items = memory_new((size_t)names.end, sizeof *names.items);
    for (int at = names.first; at < names.end;) {
        if (past_scope(&names, at) != at) {
            at = past_scope(&names, at);
            continue;
        }
        const struct cpp_item item = names.items[names.item_count++] =
            item_at(&names, at, names.end);
        mark_declared(&names, item);
        at = item.end;
    }
    return names;
}

void cpp_names_free(const struct cpp_names *names)
{
    free(names->words);
    free(names->items);
}

int cpp_item_declaration(const struct cpp_names *names, struct cpp_item item, struct token name)
{
    if (item.owner && is_same(names->words[item.owner].token, name))
        return item.owner;
    for (int at = item.start; at < item.end; at = word_after(names, at))
        if (names->words[at].use == NAME_DECLARED && is_same(names->words[at].token, name) &&
            !word_is(names, at - 1, "::"))
            return at;
    return 0;
}

int cpp_names_function(const struct cpp_names *names, const char *name)
{
    for (int i = 0; i < names->item_count; i++)
        if (names->items[i].kind == ITEM_FUNCTION &&
            cpp_item_declaration(names, names->items[i], (struct token){ name, strlen(name) }))
            return i;
    return -1;
}
