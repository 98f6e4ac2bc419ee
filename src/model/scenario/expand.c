/* One pass over a file's tokens, led by the schema. It writes longhand in flow style.
 * Recursion follows the schema, so it is only as deep as that. */
#include "model/scenario/shorthand.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/names.h"
#include "base/text.h"
#include "model/scenario/schema.h"
#include "model/scenario/tokens.h"

enum { MOST_KEYS = 32 };

/* Each expand function starts on its value's first token and ends on its last. */
struct expander {
    struct tokens *tokens;
    struct document_token token;
    FILE *out;
    struct error *error;
};

struct keys {
    const char *names[MOST_KEYS + 1];
    size_t line[MOST_KEYS]; /* where it was seen, or 0 */
    bool written[MOST_KEYS];
};

static bool expand_value(struct expander *expander, const cyaml_schema_value_t *schema,
                         const char *key);

static bool advance(struct expander *expander)
{
    return tokens_next(expander->tokens, &expander->token, expander->error);
}

static bool token_error(const struct expander *expander)
{
    return position_error(expander->token.position, expander->error);
}

static bool is_scalar(const struct document_token *token)
{
    return token->kind == TOKEN_TEXT || token->kind == TOKEN_NULL;
}

static bool expand_scalar(struct expander *expander, const char *key)
{
    if (!is_scalar(&expander->token))
        return REFUSE_AT(expander->token.position, expander->error,
                         "expected a plain value for \"%s\", not %s%s", key,
                         expander->token.kind == TOKEN_LIST ? "a list" : "keys and values",
                         expander->token.kind == TOKEN_MAP && !expander->token.flow
                             ? "; quote text that has a colon"
                             : "");
    scalar_write(expander->out, expander->token.position, expander->token.text);
    return true;
}

/* Whether `text` is a key run together with its value, as in bond:400ms. */
static bool lacks_space(const char *text, struct error *error)
{
    const int length = (int)strcspn(text, ":= ");
    if (!length || length > MOST_KEYS || !text[length] || !strpbrk(text, ":="))
        return false;
    const char *value = text + length + strspn(text + length, ":= ");
    const size_t shown = strcspn(value, " \n");
    error_set(error, "a key needs a colon and then a space: \"%.*s: %.*s\"", length, text,
              (int)(shown < MOST_KEYS ? shown : MOST_KEYS), value);
    return true;
}

/* A key that is known elsewhere is more likely misplaced than misspelt. Returns its section. */
static const char *section_with(const char *key)
{
    for (const cyaml_schema_field_t *top = schema_document.mapping.fields; top->key; top++) {
        const cyaml_schema_value_t *inner =
            top->value.type == CYAML_SEQUENCE ? top->value.sequence.entry : &top->value;
        if (inner->type != CYAML_MAPPING || schema_written_as_map(&top->value))
            continue;
        for (const cyaml_schema_field_t *field = inner->mapping.fields; field->key; field++)
            if (names_index((const char *[]){ field->key, NULL }, key) == 0)
                return top->key;
    }
    return NULL;
}

static bool refuse_key(struct expander *expander, const struct keys *keys, bool flow)
{
    const char *key = expander->token.text;
    const struct position position = expander->token.position;
    const char *section = section_with(key);
    const bool near_miss = names_nearest(keys->names, key);
    struct error *error = expander->error;

    if (strcmp(key, "<<") == 0) {
        error_set(error, "\"<<\" merges are not supported; write the keys out");
    } else if (strstr(key, NO_BREAK_SPACE)) {
        error_set(error, "\"%.60s\" has a no-break space; use ordinary spaces", key);
    } else if (flow && isdigit((unsigned char)*key)) {
        error_set(error,
                  "the comma before \"%.60s\" ends the value; write 1.5s or 1000, or quote a list "
                  "such as \"12,30\"",
                  key);
    } else if (section && !near_miss) {
        error_set(error, "unknown key \"%s\" here; it belongs inside \"%s\"", key, section);
    } else if (!lacks_space(key, error)) {
        names_find(keys->names, key, "key", error);
        if (flow && !advance(expander))
            return false;
        if (flow && expander->token.kind == TOKEN_NULL)
            error_prefix(error, "inside { }, quote a value that has a comma: ");
    }
    return position_error(position, error);
}

static bool expand_field(struct expander *expander, const cyaml_schema_value_t *schema,
                         struct keys *keys, bool flow)
{
    if (!is_scalar(&expander->token))
        return REFUSE_AT(expander->token.position, expander->error,
                         "expected a key, such as \"%s\"", keys->names[0]);
    const int index = names_index(keys->names, expander->token.text);
    if (index < 0)
        return refuse_key(expander, keys, flow);
    const cyaml_schema_field_t *field = &schema->mapping.fields[index];
    const struct position position = expander->token.position;
    if (keys->line[index])
        return REFUSE_AT(expander->token.position, expander->error,
                         "duplicate key \"%s\"; it is also on line %zu", field->key,
                         keys->line[index]);
    keys->line[index] = position.line;

    if (!advance(expander))
        return false;
    if (expander->token.kind == TOKEN_NULL && !schema_null_is_empty(&field->value)) {
        /* {pause} looks like a request, so it must not pass for an absent key. */
        if (!flow || *expander->token.text)
            return true;
        error_set(expander->error, "\"%s\" has no value", field->key);
        return position_error(position, expander->error);
    }
    keys->written[index] = true;
    fprintf(expander->out, "%s: ", field->key);
    const bool good = expand_value(expander, &field->value, field->key);
    fputs(",\n", expander->out);
    return good;
}

static bool expand_fields(struct expander *expander, const cyaml_schema_value_t *schema)
{
    const cyaml_schema_field_t *fields = schema->mapping.fields;
    const struct document_token opening = expander->token;
    struct keys keys = { 0 };
    for (size_t i = 0; fields[i].key; i++)
        keys.names[i] = fields[i].key;

    for (;;) {
        if (!advance(expander))
            return false;
        if (expander->token.kind == TOKEN_CLOSE)
            break;
        if (!expand_field(expander, schema, &keys, opening.flow))
            return false;
    }
    for (size_t i = 0; fields[i].key; i++)
        if (!keys.written[i] && !(fields[i].value.flags & CYAML_FLAG_OPTIONAL))
            return REFUSE_AT(opening.position, expander->error, "this entry needs \"%s\"",
                             fields[i].key);
    return true;
}

static bool expand_map(struct expander *expander, const cyaml_schema_value_t *schema,
                       const char *key)
{
    const cyaml_schema_field_t *first = schema->mapping.fields;
    bool good = false;
    fputc('{', expander->out);
    if (expander->token.kind == TOKEN_MAP) {
        good = expand_fields(expander, schema);
    } else if (schema_first_key_implied(schema)) {
        fprintf(expander->out, "%s: ", first->key);
        good = expand_value(expander, &first->value, key);
    } else {
        if (expander->token.kind == TOKEN_TEXT &&
            lacks_space(expander->token.text, expander->error))
            return token_error(expander);
        if (key)
            error_set(expander->error, "\"%s\" takes keys, as in {%s: ...}", key, first->key);
        else
            error_set(expander->error, "a scenario is made of keys, such as \"arrivals: HHO\"");
        return token_error(expander);
    }
    fputc('}', expander->out);
    return good;
}

/* {H: 1, O: 2} becomes two entries. Adds their number to `count`. */
static bool expand_pairs(struct expander *expander, const cyaml_schema_value_t *pair,
                         const char *key, size_t *count)
{
    const cyaml_schema_field_t *fields = pair->mapping.fields;
    while (advance(expander)) {
        if (expander->token.kind == TOKEN_CLOSE)
            return true;
        const struct position position = expander->token.position;
        if (is_scalar(&expander->token) && lacks_space(expander->token.text, expander->error))
            return token_error(expander);
        fprintf(expander->out, "{%s: ", fields[0].key);
        if (!expand_scalar(expander, key) || !advance(expander))
            return false;
        if (expander->token.kind == TOKEN_NULL)
            return REFUSE_AT(position, expander->error, "this key of \"%s\" has no value", key);
        fprintf(expander->out, ", %s: ", fields[1].key);
        if (!expand_scalar(expander, key))
            return false;
        fputs("},\n", expander->out);
        ++*count;
    }
    return false;
}

static bool expand_entry(struct expander *expander, const cyaml_schema_value_t *list,
                         const char *key, size_t *count)
{
    if (expander->token.kind == TOKEN_NULL && !schema_keeps_null(list->sequence.entry))
        return true;
    if (expander->token.kind == TOKEN_MAP && schema_written_as_map(list))
        return expand_pairs(expander, list->sequence.entry, key, count);
    ++*count;
    const bool good = expand_value(expander, list->sequence.entry, key);
    fputs(",\n", expander->out);
    return good;
}

/* Whether this entry is only a word of the list under its first key, as H is in `arrivals`. */
static bool is_bare_word(const struct document_token *token, const cyaml_schema_value_t *entry)
{
    return token->kind == TOKEN_TEXT && *token->text && schema_first_key_implied(entry) &&
           entry->mapping.fields->value.type == CYAML_SEQUENCE;
}

/* Neighbouring words share an entry, which takes a fraction of the time and memory of one each.
 * Ends on the token after them. */
static bool expand_bare_words(struct expander *expander, const cyaml_schema_value_t *entry,
                              size_t *count)
{
    bool good = true;
    fprintf(expander->out, "{%s: [", entry->mapping.fields->key);
    for (; good && is_bare_word(&expander->token, entry); good = advance(expander)) {
        scalar_write(expander->out, expander->token.position, expander->token.text);
        fputs(",\n", expander->out);
    }
    fputs("]},\n", expander->out);
    ++*count;
    return good;
}

static bool expand_list(struct expander *expander, const cyaml_schema_value_t *schema,
                        const char *key)
{
    const cyaml_schema_value_t *entry = schema->sequence.entry;
    const struct position position = expander->token.position;
    size_t count = 0;
    bool good = true;
    fputc('[', expander->out);
    if (expander->token.kind != TOKEN_LIST)
        good = expand_entry(expander, schema, key, &count);
    else
        for (good = advance(expander); good && expander->token.kind != TOKEN_CLOSE;)
            good = is_bare_word(&expander->token, entry)
                       ? expand_bare_words(expander, entry, &count)
                       : expand_entry(expander, schema, key, &count) && advance(expander);

    if (good && !count && (entry->type == CYAML_STRING || schema_first_key_implied(entry))) {
        char blank[] = "";
        expander->token =
            (struct document_token){ .kind = TOKEN_TEXT, .position = position, .text = blank };
        good = expand_value(expander, entry, key);
        expander->token.text = NULL;
    }
    fputc(']', expander->out);
    return good;
}

/* `key` names the value in messages; NULL for the whole scenario. */
static bool expand_value(struct expander *expander, const cyaml_schema_value_t *schema,
                         const char *key)
{
    if (schema->type == CYAML_MAPPING)
        return expand_map(expander, schema, key);
    if (schema->type == CYAML_SEQUENCE)
        return expand_list(expander, schema, key);
    return expand_scalar(expander, key);
}

static bool expand_document(struct expander *expander)
{
    do {
        if (!advance(expander))
            return false;
    } while (expander->token.kind == TOKEN_NULL);
    if (expander->token.kind != TOKEN_END)
        return expand_map(expander, &schema_document, NULL);
    fputs("{}", expander->out);
    return true;
}

char *shorthand_expand(const char *text, size_t *size, struct error *error)
{
    char *longhand = NULL;
    struct expander expander = { .tokens = tokens_open(text, *size), .error = error };
    expander.out = text_stream(&longhand, size);
    const bool expanded = expand_document(&expander);
    /* Broken syntax further on is the better explanation of whatever looked odd before it. */
    const bool finished = tokens_finish(expander.tokens, error);
    tokens_close(expander.tokens);
    fclose(expander.out);
    if (expanded && finished)
        return longhand;
    free(longhand);
    return NULL;
}
