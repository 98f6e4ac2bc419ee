#include "program/flow/extremes.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "program/flow/parser.h"

struct extreme {
    const struct lexeme *keyword, *body; /* the `if`, and what follows its condition */
    struct lexeme_range target;
    const struct lexeme *semicolon, *end; /* `end` follows the statement */
};

/* Whether the condition has no effects, orders the target and the last word of its new value, and
 * has read the target whenever it is false. */
static bool compares(struct lexeme_range condition, struct lexeme_range target,
                     const struct lexeme *value)
{
    bool read = false, orders = false, names_value = false;
    for (const struct lexeme *at = condition.first; at < condition.end; at++) {
        if (lexeme_is(at, "&& ? , = += -= ++ -- {") || (at->name && lexeme_is(at + 1, "(")))
            return false;
        read |= lexemes_repeat(target, at) && !lexeme_is(at - 1, ". -> &");
        orders |= lexeme_is(at, "< <= > >=");
        names_value |= at->name && at->name == value->name;
    }
    return read && orders && names_value;
}

static bool is_extreme(const struct lexeme *keyword, struct extreme *extreme)
{
    if (!keyword->line || !lexeme_is(keyword, "if"))
        return false;
    const struct lexeme *body = lexemes_after_group(keyword + 1);
    const bool braces = lexeme_is(body, "{");
    const struct lexeme_range target = lexemes_place(body + braces);
    if (target.first == target.end || !lexeme_is(target.end, "="))
        return false;
    const struct lexeme *semicolon = target.end;
    while (semicolon->kind != LEXEME_END && !lexeme_is(semicolon, "; , {"))
        semicolon++;
    if (!lexeme_is(semicolon, ";") || (braces && !lexeme_is(semicolon + 1, "}")))
        return false;
    *extreme = (struct extreme){ keyword, body, target, semicolon, semicolon + 1 + braces };
    return !lexeme_is(extreme->end, "else") &&
           compares((struct lexeme_range){ keyword + 1, body }, target, semicolon - 1);
}

static void write_target(FILE *out, const struct extreme *extreme)
{
    for (const struct lexeme *at = extreme->target.first; at < extreme->target.end; at++)
        fprintf(out, "%s ", at->text);
}

/* Copies the text as far as the lexeme, and leaves that out. */
static void drop(FILE *out, const char **rest, const struct lexeme *lexeme)
{
    fprintf(out, "%.*s", (int)(lexeme->source - *rest), *rest);
    *rest = lexeme->source + strlen(lexeme->text);
}

static void write_extreme(FILE *out, const char **rest, const struct extreme *extreme)
{
    drop(out, rest, extreme->keyword);
    write_target(out, extreme);
    fputs("=", out);
    for (const struct lexeme *at = extreme->body; at <= extreme->target.end; at++)
        drop(out, rest, at);
    fputs("? (", out);
    drop(out, rest, extreme->semicolon);
    fputs(") : ", out);
    write_target(out, extreme);
    fputs(";", out);
    if (extreme->semicolon + 1 < extreme->end)
        drop(out, rest, extreme->semicolon + 1);
}

static bool is_defined(const void *lexemes, const char *function)
{
    return lexemes_body_of(lexemes, function) != NULL;
}

static bool may_have_extreme(const struct lexemes *lexemes)
{
    bool found = false, has_source = false;
    for (const struct lexeme *at = lexemes->items + 1; at->kind != LEXEME_END; at++)
        found = found || is_extreme(at, &(struct extreme){ 0 });
    for (const struct lexeme *at = lexemes->items + 1; found && at->kind != LEXEME_END; at++)
        has_source = has_source || (at->line && at->name && flow_is_source(at->text));
    return has_source;
}

static char *rewritten(struct parser *parser)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    const char *rest = parser->request->text;
    taint_spread(&parser->graph);
    for (size_t i = 0; !parser->failed_at && i < parser->if_count; i++) {
        const struct c_if *statement = &parser->ifs[i];
        struct extreme extreme;
        if (parser->graph.nodes[statement->condition].taint.opaque &&
            is_extreme(&parser->lexemes.items[statement->keyword], &extreme))
            write_extreme(out, &rest, &extreme);
    }
    fputs(rest, out);
    fclose(out);
    if (rest != parser->request->text)
        return text;
    free(text);
    return NULL;
}

char *extremes_rewrite(const char *text, const char *file)
{
    struct lexemes lexemes = lexemes_read(text, file);
    char *result = NULL;
    if (may_have_extreme(&lexemes)) {
        const struct flow_request request = { .text = text,
                                              .file = file,
                                              .skips_system = true,
                                              .is_reachable = is_defined,
                                              .context = &lexemes };
        struct parser parser = parser_read(&request);
        result = rewritten(&parser);
        parser_free(&parser);
    }
    lexemes_free(&lexemes);
    return result;
}
