#include "model/scenario/tokens.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/names.h"
#include "base/text.h"
#include "model/scenario/scenario.h"

enum { MAX_NESTING = 16, MAX_ANCHORS = 1000, TOKEN_COST = 32 };

/* An anchor's value, as a range of the tokens in `record`. */
struct anchor {
    char *name;
    size_t start, end; /* `end` is 0 until its value is complete */
};

struct tokens {
    yaml_parser_t parser;
    const char *source;
    size_t size;
    char *text; /* of the latest token that the parser gave */
    bool failed, ended;
    int documents, depth;
    struct anchor anchors[MAX_ANCHORS];
    size_t anchor_count, anchors_open;
    struct anchor *anchor_at[MAX_NESTING + 1]; /* on the value being read at each depth */
    struct document_token
        *record; /* what was given while an anchor was open, so it holds no alias */
    size_t recorded, capacity;
    size_t replay, replay_end, replayed_size;
};

struct tokens *tokens_open(const char *text, size_t size)
{
    struct tokens *tokens = memory_new(1, sizeof *tokens);
    memory_checked(yaml_parser_initialize(&tokens->parser) ? tokens : NULL);
    yaml_parser_set_input_string(&tokens->parser, (const unsigned char *)text, size);
    tokens->source = text;
    tokens->size = size;
    return tokens;
}

void tokens_close(struct tokens *tokens)
{
    for (size_t i = 0; i < tokens->anchor_count; i++)
        free(tokens->anchors[i].name);
    for (size_t i = 0; i < tokens->recorded; i++)
        free(tokens->record[i].text);
    free(tokens->record);
    free(tokens->text);
    yaml_parser_delete(&tokens->parser);
    free(tokens);
}

static struct position position_of(yaml_mark_t mark)
{
    return (struct position){ .line = mark.line + 1, .column = mark.column + 1 };
}

/* libyaml reports bad bytes by offset alone. */
static bool refuse_bytes(const struct tokens *tokens, struct error *error)
{
    const yaml_parser_t *parser = &tokens->parser;
    struct position position = { .line = 1 };
    size_t line_start = 0;
    for (size_t i = 0; i < parser->problem_offset; i++)
        if (tokens->source[i] == '\n') {
            position.line++;
            line_start = i + 1;
        }
    position.column =
        1 + text_characters(tokens->source + line_start, parser->problem_offset - line_start);
    error_set(error, "%s; save the file as plain UTF-8 text", parser->problem);
    return position_error(position, error);
}

/* Whether the line at fault, or the one before it, has `part` in it. */
static bool near_fault(const struct tokens *tokens, const char *part)
{
    const size_t fault = tokens->parser.problem_mark.line;
    const size_t length = strlen(part);
    size_t line = 0;
    for (size_t i = 0; i + length <= tokens->size && line <= fault; i++) {
        if (line + 1 >= fault && memcmp(tokens->source + i, part, length) == 0)
            return true;
        line += tokens->source[i] == '\n';
    }
    return false;
}

static const char *syntax_hint(const struct tokens *tokens, const char *problem)
{
    if (near_fault(tokens, "```"))
        return "; remove the ``` lines, which are Markdown";
    if (near_fault(tokens, NO_BREAK_SPACE))
        return "; replace the no-break spaces here with ordinary ones";

    static const struct {
        const char *problem, *hint;
    } hints[] = {
        { "cannot start any token",
          "; indent with spaces, not tabs, and quote text that starts with a sign" },
        { "tab character", "; indent with spaces" },
        { "mapping values are not allowed", "; check the indentation, put a space after each key's "
                                            "colon, and quote text that has \": \" in it" },
        { "expected ':'", "; a key needs a colon and then a space" },
        { "expected key", "; check the indentation and the quotes" },
        { "expected '-'", "; check the indentation and the quotes" },
        { "expected ',' or", "; close the bracket, and quote text that has punctuation in it" },
        { "end of stream", "; close the quote" },
    };
    for (size_t i = 0; i < ARRAY_LEN(hints); i++)
        if (strstr(problem, hints[i].problem))
            return hints[i].hint;
    return "";
}

static bool refuse_syntax(const struct tokens *tokens, struct error *error)
{
    const yaml_parser_t *parser = &tokens->parser;
    const char *problem = memory_checked((void *)parser->problem);
    if (parser->error == YAML_READER_ERROR)
        return refuse_bytes(tokens, error);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        error_set(error, "%s %s that starts on line %zu%s", problem, parser->context,
                  parser->context_mark.line + 1, syntax_hint(tokens, problem));
    else
        error_set(error, "%s%s", problem, syntax_hint(tokens, problem));
    return position_error(position_of(parser->problem_mark), error);
}

static void trim_end(char *text, size_t length)
{
    const size_t wide = strlen(NO_BREAK_SPACE);
    for (;;) {
        if (length && strchr(" \n", text[length - 1]))
            length--;
        else if (length >= wide && strcmp(text + length - wide, NO_BREAK_SPACE) == 0)
            length -= wide;
        else
            return;
        text[length] = '\0';
    }
}

static void take_scalar(struct tokens *tokens, const yaml_event_t *event,
                        struct document_token *token)
{
    const size_t size = event->data.scalar.length;
    char *text = memory_copy(event->data.scalar.value, size + 1);
    for (size_t i = 0; i < size; i++)
        if (!text[i])
            text[i] = '?';
    text_clean(text);
    free(tokens->text);
    tokens->text = text;

    const bool plain = event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    const size_t length = strlen(text);
    const size_t width = text_characters(text, length) + (plain ? 0 : 2);
    trim_end(text, length);
    const size_t indent = strspn(text, " \n");

    token->kind = plain && scalar_spells_null(text) ? TOKEN_NULL : TOKEN_TEXT;
    token->text = text + indent;
    token->position.verbatim = event->start_mark.line == event->end_mark.line &&
                               event->end_mark.column - event->start_mark.column == width;
    if (token->position.verbatim && !plain)
        token->position.column += 1 + indent;
}

/* A tag or an anchor on the value that starts here. */
static bool take_properties(struct tokens *tokens, const yaml_char_t *tag, const yaml_char_t *name,
                            struct error *error)
{
    static const char *const harmless[] = { YAML_STR_TAG,  YAML_INT_TAG,  YAML_FLOAT_TAG,
                                            YAML_BOOL_TAG, YAML_NULL_TAG, YAML_SEQ_TAG,
                                            YAML_MAP_TAG,  NULL };
    if (tag && names_index(harmless, (const char *)tag) < 0)
        return error_set(error, "unknown tag \"%.60s\"; quote text that starts with \"!\"", tag);
    if (!name)
        return true;
    if (tokens->anchor_count == MAX_ANCHORS)
        return error_set(error, "more than the limit of %d anchors", MAX_ANCHORS);
    struct anchor *anchor = &tokens->anchors[tokens->anchor_count++];
    *anchor =
        (struct anchor){ .name = memory_string((const char *)name), .start = tokens->recorded };
    tokens->anchor_at[tokens->depth] = anchor;
    tokens->anchors_open++;
    return true;
}

static bool replay(struct tokens *tokens, struct document_token *token, struct error *error)
{
    *token = tokens->record[tokens->replay++];
    tokens->replayed_size += TOKEN_COST + (token->text ? strlen(token->text) : 0);
    return tokens->replayed_size <= MAX_SCENARIO_SIZE ||
           error_set(error, "aliases expand past the limit of %d MiB", SCENARIO_MIB);
}

static bool take_alias(struct tokens *tokens, const char *name, struct document_token *token,
                       struct error *error)
{
    for (size_t i = tokens->anchor_count; i-- > 0;) {
        const struct anchor *anchor = &tokens->anchors[i];
        if (strcmp(anchor->name, name) != 0)
            continue;
        if (!anchor->end)
            return error_set(error, "the alias *%.60s is inside its own anchor", name);
        tokens->replay = anchor->start;
        tokens->replay_end = anchor->end;
        return replay(tokens, token, error);
    }
    return error_set(error, "no anchor is called &%.60s; quote text that starts with \"*\"", name);
}

/* Leaves the token as TOKEN_END for an event that holds no data. */
static bool take_event(struct tokens *tokens, const yaml_event_t *event,
                       struct document_token *token, struct error *error)
{
    *token =
        (struct document_token){ .kind = TOKEN_END, .position = position_of(event->start_mark) };
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        take_scalar(tokens, event, token);
        return take_properties(tokens, event->data.scalar.tag, event->data.scalar.anchor, error);
    case YAML_SEQUENCE_START_EVENT:
        token->kind = TOKEN_LIST;
        return take_properties(tokens, event->data.sequence_start.tag,
                               event->data.sequence_start.anchor, error);
    case YAML_MAPPING_START_EVENT:
        token->kind = TOKEN_MAP;
        token->flow = event->data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
        return take_properties(tokens, event->data.mapping_start.tag,
                               event->data.mapping_start.anchor, error);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        token->kind = TOKEN_CLOSE;
        return true;
    case YAML_ALIAS_EVENT:
        return take_alias(tokens, (const char *)event->data.alias.anchor, token, error);
    default:
        tokens->ended = event->type == YAML_STREAM_END_EVENT;
        return true;
    }
}

/* Follows the nesting, and keeps what an alias may ask for again. */
static bool track(struct tokens *tokens, const struct document_token *token, struct error *error)
{
    if (tokens->depth == 0 && token->kind != TOKEN_NULL && token->kind != TOKEN_END &&
        ++tokens->documents > 1)
        return error_set(error, "a second document starts here; a file holds one scenario");
    if (tokens->anchors_open) {
        tokens->record = memory_reserve(tokens->record, &tokens->capacity, tokens->recorded + 1,
                                        sizeof *tokens->record);
        tokens->record[tokens->recorded] = *token;
        tokens->record[tokens->recorded++].text = memory_string(token->text);
    }
    if (token->kind == TOKEN_LIST || token->kind == TOKEN_MAP)
        return ++tokens->depth <= MAX_NESTING ||
               error_set(error, "more than the limit of %d levels of nesting", MAX_NESTING);

    tokens->depth -= token->kind == TOKEN_CLOSE;
    struct anchor *complete = tokens->anchor_at[tokens->depth];
    if (complete) {
        complete->end = tokens->recorded;
        tokens->anchor_at[tokens->depth] = NULL;
        tokens->anchors_open--;
    }
    return true;
}

static bool advance(struct tokens *tokens, struct document_token *token, struct error *error)
{
    *token = (struct document_token){ .kind = TOKEN_END };
    bool good = tokens->replay == tokens->replay_end || replay(tokens, token, error);
    while (good && token->kind == TOKEN_END && !tokens->ended) {
        yaml_event_t event;
        if (!yaml_parser_parse(&tokens->parser, &event))
            return refuse_syntax(tokens, error);
        good = take_event(tokens, &event, token, error);
        yaml_event_delete(&event);
    }
    return (good && track(tokens, token, error)) || position_error(token->position, error);
}

bool tokens_next(struct tokens *tokens, struct document_token *token, struct error *error)
{
    tokens->failed = !advance(tokens, token, error);
    return !tokens->failed;
}

bool tokens_finish(struct tokens *tokens, struct error *error)
{
    struct document_token token;
    while (!tokens->failed && !tokens->ended)
        tokens_next(tokens, &token, error);
    return !tokens->failed;
}
