#include "program/loader/cpp_chance.h"

#include <stdlib.h>

#include "base/memory.h"
#include "program/loader/cpp_token.h"

#define NUMBERS                                                                                    \
    "int long short unsigned double float size_t useconds_t int32_t int64_t uint32_t uint64_t"
#define GENERATORS "mt19937 mt19937_64 minstd_rand default_random_engine"
#define DISTRIBUTIONS                                                                              \
    "uniform_int_distribution uniform_real_distribution normal_distribution "                      \
    "exponential_distribution"

enum { MARGIN = 4 }; /* of empty words at each end, so that a neighbour always exists */

struct word {
    struct token token;
    int declaration; /* the word that declares this name; 0 if none was recognized */
    int partner;     /* of an opening bracket: the closing one */
    bool by_chance;  /* of a declaration, or of the last word of a cast's type */
    const char *replacement;
};

struct words {
    struct word *items;
    int end;
    bool changed;
};

static bool at_is(const struct words *words, int at, const char *choices)
{
    return is(words->items[at].token, choices);
}

static bool is_name(const struct words *words, int at)
{
    const char first = *words->items[at].token.text;
    return (isalpha((unsigned char)first) || first == '_') && !at_is(words, at, NUMBERS);
}

static bool is_declared_here(const struct words *words, int at)
{
    return is_name(words, at) && at_is(words, at + 1, "= ; , ) ( {") &&
           at_is(words, at - 1, NUMBERS " auto random_device " GENERATORS);
}

static bool is_generator(const struct words *words, int declaration)
{
    return declaration && at_is(words, declaration - 1, "random_device " GENERATORS);
}

/* The nearest above; or else the first below, as for a member. */
static int declaration_of(const struct words *words, int use)
{
    int found = 0;
    for (int at = MARGIN; at < words->end && !(found && at > use); at++)
        if (is_same(words->items[at].token, words->items[use].token) && is_declared_here(words, at))
            found = at;
    return found;
}

static struct words words_of(const char *code)
{
    struct words words = { .end = MARGIN };
    for (struct token at = next((struct token){ code, 0 }); at.length; at = next(at))
        words.end++;
    words.items = memory_new((size_t)words.end + MARGIN, sizeof *words.items);
    int *open = memory_new((size_t)words.end, sizeof *open), depth = 0;
    struct token token = { code, 0 };
    for (int at = 0; at < words.end + MARGIN; at++) {
        token = at < MARGIN ? token : next(token);
        words.items[at] = (struct word){ .token = token, .partner = at };
        if (is(token, "( { ["))
            open[depth++] = at;
        else if (is(token, ") } ]") && depth)
            words.items[open[--depth]].partner = at;
    }
    free(open);
    for (int at = MARGIN; at < words.end; at++) {
        words.items[at].declaration = is_name(&words, at) ? declaration_of(&words, at) : 0;
        words.items[at].by_chance = is_generator(&words, at);
    }
    return words;
}

static int expression_end(const struct words *words, int at)
{
    while (at < words->end && !at_is(words, at, "; , ) } ]"))
        at = words->items[at].partner + 1;
    return at;
}

/* Such a value passes through operators and casts, but not through a call such as wait_until(). */
static bool holds_chance(const struct words *words, int at, int end)
{
    for (; at < end; at++) {
        const int declaration = words->items[at].declaration;
        if (at_is(words, at, "rand") || (at_is(words, at, "now") && at_is(words, at - 1, "::")) ||
            (declaration && words->items[declaration].by_chance))
            return true;
        if (is_name(words, at) && at_is(words, at + 1, "(") &&
            !is_generator(words, words->items[at + 2].declaration))
            at = words->items[at + 1].partner;
        else if (at_is(words, at, "{"))
            at = words->items[at].partner;
    }
    return false;
}

static void mark(struct words *words, int at)
{
    words->changed |= at && !words->items[at].by_chance;
    words->items[at].by_chance |= at != 0;
}

/* In each declaration of the function that is called at `call`. */
static void mark_parameter(struct words *words, int call, int index)
{
    for (int name = MARGIN; name < words->end; name++) {
        if (!is_same(words->items[name].token, words->items[call].token) ||
            !at_is(words, name + 1, "("))
            continue;
        int end = expression_end(words, name + 2), skipped = 0;
        for (; skipped < index && at_is(words, end, ","); skipped++)
            end = expression_end(words, end + 1);
        if (skipped == index && is_declared_here(words, end - 1))
            mark(words, end - 1);
    }
}

static void follow_call(struct words *words, int name)
{
    int index = 0;
    for (int at = name + 2, end; at < words->items[name + 1].partner; at = end + 1, index++) {
        end = expression_end(words, at);
        if (holds_chance(words, at, end) && !is_declared_here(words, end - 1))
            mark_parameter(words, name, index);
    }
}

static void follow_returns(struct words *words, int function)
{
    int body = words->items[function + 1].partner + 1;
    while (at_is(words, body, "const noexcept"))
        body++;
    for (int at = body; at_is(words, body, "{") && at < words->items[body].partner; at++)
        if (at_is(words, at, "return") && holds_chance(words, at + 1, expression_end(words, at)))
            mark(words, function);
}

/* `type` is the last word of a number's type. */
static void follow_cast(struct words *words, int type)
{
    int before = type;
    while (at_is(words, before, NUMBERS " std ::"))
        before--;
    const bool in_c = at_is(words, before, "(") && at_is(words, type + 1, ")") &&
                      (!is_name(words, before - 1) || at_is(words, before - 1, "return"));
    if (!in_c && !at_is(words, before - 1, "static_cast"))
        return;
    const int operand = type + 2,
              last = operand + (is_name(words, operand) && at_is(words, operand + 1, "("));
    if (holds_chance(words, operand, words->items[last].partner + 1))
        mark(words, type);
}

static void follow(struct words *words, int at)
{
    const int sign = at + 1 + at_is(words, at + 1, "+ - * /");
    if (at_is(words, at, NUMBERS))
        follow_cast(words, at);
    else if (at_is(words, sign, "=") && !at_is(words, sign + 1, "=") &&
             holds_chance(words, sign + 1, expression_end(words, sign)))
        mark(words, words->items[at].declaration);
    else if (is_declared_here(words, at) && at_is(words, at + 1, "("))
        follow_returns(words, at);
    else if (is_name(words, at) && at_is(words, at + 1, "("))
        follow_call(words, at);
}

static void retype(struct words *words, int last)
{
    if (!at_is(words, last, NUMBERS))
        return;
    words->items[last].replacement = " ::std::__chance";
    while (at_is(words, --last, NUMBERS " std ::"))
        words->items[last].replacement = "";
}

/* Nothing depends on what a generator gives, so one for each thread needs no state. */
static void share_generator(struct words *words, int keyword)
{
    int type = keyword + 1;
    while (at_is(words, type, "static std ::"))
        type++;
    if (at_is(words, type, GENERATORS))
        words->items[type].replacement = "__own_generator";
    if (at_is(words, type, GENERATORS " random_device " DISTRIBUTIONS))
        words->items[keyword].replacement = "";
}

char *cpp_chance_retype(const char *code, const char *source)
{
    enum { LONGEST = 64 << 10 }; /* the time grows with the square of the length */
    if (strlen(code) > LONGEST ||
        (!strstr(code, "rand") && !strstr(code, "mt19937") && !strstr(code, "now")))
        return memory_string(source);
    struct words words = words_of(code);
    do {
        words.changed = false;
        for (int at = MARGIN; at < words.end; at++)
            follow(&words, at);
    } while (words.changed);
    for (int at = MARGIN; at < words.end; at++)
        if (words.items[at].by_chance)
            retype(&words, at_is(&words, at, NUMBERS) ? at : at - 1);
        else if (at_is(&words, at, "thread_local"))
            share_generator(&words, at);

    char *retyped;
    size_t size, copied = 0;
    FILE *out = text_stream(&retyped, &size);
    for (const struct word *word = words.items; word < words.items + words.end; word++) {
        if (!word->replacement)
            continue;
        const size_t start = (size_t)(word->token.text - code);
        fprintf(out, "%.*s%s", (int)(start - copied), source + copied, word->replacement);
        copied = start + word->token.length;
    }
    fputs(source + copied, out);
    fclose(out);
    free(words.items);
    return retyped;
}
