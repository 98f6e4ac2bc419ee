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
struct pass {
    struct tokens *tokens;
    struct token token;
    FILE *out;
    struct error *error;
};

struct keys {
    const char *names[MOST_KEYS + 1];
    size_t line[MOST_KEYS]; /* where it was seen, or 0 */
    bool written[MOST_KEYS];
};

static bool expand_value(struct pass *pass, const cyaml_schema_value_t *schema, const char *key);

static bool advance(struct pass *pass)
{
    return tokens_next(pass->tokens, &pass->token, pass->error);
}

static bool blame(const struct pass *pass)
{
    return position_blame(pass->token.position, pass->error);
}

static bool is_scalar(const struct token *token)
{
    return token->kind == TOKEN_TEXT || token->kind == TOKEN_NULL;
}

static bool expand_scalar(struct pass *pass, const char *key)
{
    if (!is_scalar(&pass->token)) {
        error_set(pass->error, "expected a plain value for \"%s\", not %s", key,
                  pass->token.kind == TOKEN_LIST ? "a list" : "keys and values");
        return blame(pass);
    }
    scalar_write(pass->out, pass->token.position, pass->token.text);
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

static bool refuse_key(struct pass *pass, const struct keys *keys, bool flow)
{
    const char *key = pass->token.text;
    const struct position position = pass->token.position;
    const char *section = section_with(key);
    const bool near_miss = names_nearest(keys->names, key);
    struct error *error = pass->error;

    if (strcmp(key, "<<") == 0) {
        error_set(error, "\"<<\" merges are not supported; write the keys out");
    } else if (strstr(key, NO_BREAK_SPACE)) {
        error_set(error, "\"%.60s\" has a no-break space; use ordinary spaces", key);
    } else if (flow && isdigit((unsigned char)*key)) {
        error_set(error, "the comma before \"%.60s\" ends the value; write 1.5s or 1000", key);
    } else if (section && !near_miss) {
        error_set(error, "unknown key \"%s\" here; it belongs inside \"%s\"", key, section);
    } else if (!lacks_space(key, error)) {
        names_find(keys->names, key, "key", error);
        if (flow && !advance(pass))
            return false;
        if (flow && pass->token.kind == TOKEN_NULL)
            error_prefix(error, "inside { }, quote a value that has a comma: ");
    }
    return position_blame(position, error);
}

static bool expand_field(struct pass *pass, const cyaml_schema_value_t *schema, struct keys *keys,
                         bool flow)
{
    if (!is_scalar(&pass->token)) {
        error_set(pass->error, "expected a key, such as \"%s\"", keys->names[0]);
        return blame(pass);
    }
    const int index = names_index(keys->names, pass->token.text);
    if (index < 0)
        return refuse_key(pass, keys, flow);
    const cyaml_schema_field_t *field = &schema->mapping.fields[index];
    const struct position position = pass->token.position;
    if (keys->line[index]) {
        error_set(pass->error, "duplicate key \"%s\"; it is also on line %zu", field->key,
                  keys->line[index]);
        return blame(pass);
    }
    keys->line[index] = position.line;

    if (!advance(pass))
        return false;
    if (pass->token.kind == TOKEN_NULL && !schema_null_is_empty(&field->value)) {
        /* {pause} looks like a request, so it must not pass for an absent key. */
        if (!flow || *pass->token.text)
            return true;
        error_set(pass->error, "\"%s\" has no value", field->key);
        return position_blame(position, pass->error);
    }
    keys->written[index] = true;
    fprintf(pass->out, "%s: ", field->key);
    const bool good = expand_value(pass, &field->value, field->key);
    fputs(",\n", pass->out);
    return good;
}

static bool expand_fields(struct pass *pass, const cyaml_schema_value_t *schema)
{
    const cyaml_schema_field_t *fields = schema->mapping.fields;
    const struct token opening = pass->token;
    struct keys keys = { 0 };
    for (size_t i = 0; fields[i].key; i++)
        keys.names[i] = fields[i].key;

    for (;;) {
        if (!advance(pass))
            return false;
        if (pass->token.kind == TOKEN_CLOSE)
            break;
        if (!expand_field(pass, schema, &keys, opening.flow))
            return false;
    }
    for (size_t i = 0; fields[i].key; i++)
        if (!keys.written[i] && !(fields[i].value.flags & CYAML_FLAG_OPTIONAL)) {
            error_set(pass->error, "this entry needs \"%s\"", fields[i].key);
            return position_blame(opening.position, pass->error);
        }
    return true;
}

static bool expand_map(struct pass *pass, const cyaml_schema_value_t *schema, const char *key)
{
    const cyaml_schema_field_t *first = schema->mapping.fields;
    bool good = false;
    fputc('{', pass->out);
    if (pass->token.kind == TOKEN_MAP) {
        good = expand_fields(pass, schema);
    } else if (schema_first_key_implied(schema)) {
        fprintf(pass->out, "%s: ", first->key);
        good = expand_value(pass, &first->value, key);
    } else {
        if (pass->token.kind == TOKEN_TEXT && lacks_space(pass->token.text, pass->error))
            return blame(pass);
        if (key)
            error_set(pass->error, "\"%s\" takes keys, as in {%s: ...}", key, first->key);
        else
            error_set(pass->error, "a scenario is made of keys, such as \"arrivals: HHO\"");
        return blame(pass);
    }
    fputc('}', pass->out);
    return good;
}

/* {H: 1, O: 2} becomes two entries. Adds their number to `count`. */
static bool expand_pairs(struct pass *pass, const cyaml_schema_value_t *pair, const char *key,
                         size_t *count)
{
    const cyaml_schema_field_t *fields = pair->mapping.fields;
    while (advance(pass)) {
        if (pass->token.kind == TOKEN_CLOSE)
            return true;
        const struct position position = pass->token.position;
        if (is_scalar(&pass->token) && lacks_space(pass->token.text, pass->error))
            return blame(pass);
        fprintf(pass->out, "{%s: ", fields[0].key);
        if (!expand_scalar(pass, key) || !advance(pass))
            return false;
        if (pass->token.kind == TOKEN_NULL) {
            error_set(pass->error, "this key of \"%s\" has no value", key);
            return position_blame(position, pass->error);
        }
        fprintf(pass->out, ", %s: ", fields[1].key);
        if (!expand_scalar(pass, key))
            return false;
        fputs("},\n", pass->out);
        ++*count;
    }
    return false;
}

static bool expand_entry(struct pass *pass, const cyaml_schema_value_t *list, const char *key,
                         size_t *count)
{
    if (pass->token.kind == TOKEN_NULL)
        return true;
    if (pass->token.kind == TOKEN_MAP && schema_written_as_map(list))
        return expand_pairs(pass, list->sequence.entry, key, count);
    ++*count;
    const bool good = expand_value(pass, list->sequence.entry, key);
    fputs(",\n", pass->out);
    return good;
}

/* Whether this entry is only a word for the list that its first key holds, as H is in `arrivals`.
 */
static bool is_bare_word(const struct token *token, const cyaml_schema_value_t *entry)
{
    return token->kind == TOKEN_TEXT && *token->text && schema_first_key_implied(entry) &&
           entry->mapping.fields->value.type == CYAML_SEQUENCE;
}

/* Neighbouring words share an entry, which takes a fraction of the time and memory of one each.
 * Ends on the token after them. */
static bool expand_bare_words(struct pass *pass, const cyaml_schema_value_t *entry, size_t *count)
{
    bool good = true;
    fprintf(pass->out, "{%s: [", entry->mapping.fields->key);
    for (; good && is_bare_word(&pass->token, entry); good = advance(pass)) {
        scalar_write(pass->out, pass->token.position, pass->token.text);
        fputs(",\n", pass->out);
    }
    fputs("]},\n", pass->out);
    ++*count;
    return good;
}

static bool expand_list(struct pass *pass, const cyaml_schema_value_t *schema, const char *key)
{
    const cyaml_schema_value_t *entry = schema->sequence.entry;
    const struct position position = pass->token.position;
    size_t count = 0;
    bool good = true;
    fputc('[', pass->out);
    if (pass->token.kind != TOKEN_LIST)
        good = expand_entry(pass, schema, key, &count);
    else
        for (good = advance(pass); good && pass->token.kind != TOKEN_CLOSE;)
            good = is_bare_word(&pass->token, entry)
                       ? expand_bare_words(pass, entry, &count)
                       : expand_entry(pass, schema, key, &count) && advance(pass);

    if (good && !count && (entry->type == CYAML_STRING || schema_first_key_implied(entry))) {
        char blank[] = "";
        pass->token = (struct token){ .kind = TOKEN_TEXT, .position = position, .text = blank };
        good = expand_value(pass, entry, key);
        pass->token.text = NULL;
    }
    fputc(']', pass->out);
    return good;
}

/* `key` names the value in messages; NULL for the whole scenario. */
static bool expand_value(struct pass *pass, const cyaml_schema_value_t *schema, const char *key)
{
    if (schema->type == CYAML_MAPPING)
        return expand_map(pass, schema, key);
    if (schema->type == CYAML_SEQUENCE)
        return expand_list(pass, schema, key);
    return expand_scalar(pass, key);
}

static bool expand_document(struct pass *pass)
{
    do {
        if (!advance(pass))
            return false;
    } while (pass->token.kind == TOKEN_NULL);
    if (pass->token.kind != TOKEN_END)
        return expand_map(pass, &schema_document, NULL);
    fputs("{}", pass->out);
    return true;
}

char *shorthand_expand(const char *text, size_t *size, struct error *error)
{
    char *longhand = NULL;
    struct pass pass = { .tokens = tokens_open(text, *size), .error = error };
    pass.out = text_stream(&longhand, size);
    const bool expanded = expand_document(&pass);
    /* Broken syntax further on is the better explanation of whatever looked odd before it. */
    const bool finished = tokens_finish(pass.tokens, error);
    tokens_close(pass.tokens);
    fclose(pass.out);
    if (expanded && finished)
        return longhand;
    free(longhand);
    return NULL;
}
