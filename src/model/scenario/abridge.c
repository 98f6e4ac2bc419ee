/* Rewrites what libcyaml saves as a person would write it. Recursion follows the schema. */
#include "model/scenario/shorthand.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/scenario/scalar.h"
#include "model/scenario/schema.h"

enum { LINE_WIDTH = 80 };

struct pass {
    yaml_document_t longhand, brief;
};

static int abridge_value(struct pass *pass, const cyaml_schema_value_t *schema, int id);

/* libyaml's builders return 0 only when memory runs out. */
static int built(struct pass *pass, int result)
{
    memory_checked(result ? pass : NULL);
    return result;
}

static const yaml_node_t *node_at(struct pass *pass, int id)
{
    return yaml_document_get_node(&pass->longhand, id);
}

static int abridge_scalar(struct pass *pass, int id, bool quoted)
{
    const yaml_char_t *text = node_at(pass, id)->data.scalar.value;
    const yaml_scalar_style_t style = quoted || scalar_spells_null((const char *)text)
                                          ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                          : YAML_ANY_SCALAR_STYLE;
    return built(pass, yaml_document_add_scalar(&pass->brief, NULL, text, -1, style));
}

static int abridge_map(struct pass *pass, const cyaml_schema_value_t *schema, int id)
{
    const yaml_node_pair_t *pair = node_at(pass, id)->data.mapping.pairs.start;
    const yaml_node_pair_t *end = node_at(pass, id)->data.mapping.pairs.top;
    const cyaml_schema_field_t *field = schema->mapping.fields;
    if (end - pair == 1 && schema_first_key_implied(schema))
        return abridge_value(pass, &field->value, pair->value);

    const yaml_mapping_style_t style =
        schema->flags & CYAML_FLAG_FLOW ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE;
    const int map = built(pass, yaml_document_add_mapping(&pass->brief, NULL, style));
    for (; pair < end; pair++) {
        while (strcmp(field->key, (const char *)node_at(pass, pair->key)->data.scalar.value) != 0)
            field++;
        const int key = abridge_scalar(pass, pair->key, false);
        const int value = abridge_value(pass, &field->value, pair->value);
        built(pass, yaml_document_append_mapping_pair(&pass->brief, map, key, value));
    }
    return map;
}

static int abridge_pairs(struct pass *pass, const cyaml_schema_value_t *schema, int id)
{
    const cyaml_schema_field_t *fields = schema->sequence.entry->mapping.fields;
    const yaml_node_t *list = node_at(pass, id);
    const int map =
        built(pass, yaml_document_add_mapping(&pass->brief, NULL, YAML_FLOW_MAPPING_STYLE));
    for (const int *item = list->data.sequence.items.start; item < list->data.sequence.items.top;
         item++) {
        const yaml_node_pair_t *halves = node_at(pass, *item)->data.mapping.pairs.start;
        const int key = abridge_value(pass, &fields[0].value, halves[0].value);
        const int value = abridge_value(pass, &fields[1].value, halves[1].value);
        built(pass, yaml_document_append_mapping_pair(&pass->brief, map, key, value));
    }
    return map;
}

static int abridge_list(struct pass *pass, const cyaml_schema_value_t *schema, int id)
{
    const cyaml_schema_value_t *entry = schema->sequence.entry;
    const int *item = node_at(pass, id)->data.sequence.items.start;
    const int *end = node_at(pass, id)->data.sequence.items.top;
    const bool words = entry->type == CYAML_STRING;
    if (end - item == 1 && words && !(schema->flags & CYAML_FLAG_FLOW))
        return abridge_value(pass, entry, *item);

    const yaml_sequence_style_t style =
        words ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE;
    const int list = built(pass, yaml_document_add_sequence(&pass->brief, NULL, style));
    for (; item < end; item++)
        built(pass, yaml_document_append_sequence_item(&pass->brief, list,
                                                       abridge_value(pass, entry, *item)));
    return list;
}

static int abridge_value(struct pass *pass, const cyaml_schema_value_t *schema, int id)
{
    if (schema->type == CYAML_MAPPING)
        return abridge_map(pass, schema, id);
    if (schema_written_as_map(schema))
        return abridge_pairs(pass, schema, id);
    if (schema->type == CYAML_SEQUENCE)
        return abridge_list(pass, schema, id);
    return abridge_scalar(pass, id, schema->flags & CYAML_FLAG_SCALAR_QUOTE_DOUBLE);
}

/* Takes the brief document. */
static char *emit(struct pass *pass, size_t *size)
{
    char *text = NULL;
    FILE *out = text_stream(&text, size);
    yaml_emitter_t emitter;
    built(pass, yaml_emitter_initialize(&emitter));
    yaml_emitter_set_output_file(&emitter, out);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, LINE_WIDTH);
    built(pass, yaml_emitter_dump(&emitter, &pass->brief));
    yaml_emitter_delete(&emitter);
    fclose(out);
    return text;
}

char *shorthand_abridge(const char *longhand, size_t *size, struct error *error)
{
    struct pass pass;
    yaml_parser_t parser;
    built(&pass, yaml_parser_initialize(&parser));
    yaml_parser_set_input_string(&parser, (const unsigned char *)longhand, *size);
    const bool loaded = yaml_parser_load(&parser, &pass.longhand);
    built(&pass, parser.error != YAML_MEMORY_ERROR);
    if (!loaded)
        error_set(error, "%s", parser.problem);
    yaml_parser_delete(&parser);
    if (!loaded)
        return NULL;

    built(&pass, yaml_document_initialize(&pass.brief, NULL, NULL, NULL, true, true));
    abridge_map(&pass, &schema_document, 1);
    yaml_document_delete(&pass.longhand);
    return emit(&pass, size);
}
