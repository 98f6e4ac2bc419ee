/* Writes a document as the YAML that a person would write: one walk, led by the schema.
 * cyaml_save_data() will not do, since it writes only longhand. */
#include "model/scenario/shorthand.h"

#include <stdlib.h>
#include <string.h>
#include <yaml.h>

#include "base/memory.h"
#include "base/text.h"
#include "model/scenario/scalar.h"

/* `ready` is what libyaml's initializer of the event returned. Its text is valid UTF-8,
 * so only memory can run out. */
static void emit(yaml_emitter_t *out, yaml_event_t *event, int ready)
{
    memory_checked(ready && yaml_emitter_emit(out, event) ? out : NULL);
}

static void emit_field(yaml_emitter_t *out, const cyaml_schema_field_t *field, const char *map);

/* Every field of a document is a pointer, which is NULL if its key is absent. */
static const char *pointer_at(const char *member)
{
    const char *pointer = NULL;
    memcpy((void *)&pointer, member, sizeof pointer);
    return pointer;
}

static void emit_scalar(yaml_emitter_t *out, const char *text, bool quoted)
{
    yaml_event_t event;
    /* libyaml refuses invalid UTF-8, as in a note that was cut short inside a character. */
    char *clean = memory_string(text);
    text_clean(clean);
    const yaml_scalar_style_t style = quoted || scalar_spells_null(clean)
                                          ? YAML_DOUBLE_QUOTED_SCALAR_STYLE
                                          : YAML_ANY_SCALAR_STYLE;
    emit(out, &event,
         yaml_scalar_event_initialize(&event, NULL, NULL, (yaml_char_t *)clean, -1, true, true,
                                      style));
    free(clean);
}

static void emit_map(yaml_emitter_t *out, const cyaml_schema_value_t *schema, const char *map)
{
    yaml_event_t event;
    const cyaml_schema_field_t *fields = schema->mapping.fields;
    bool only_first = schema_first_key_implied(schema);
    for (const cyaml_schema_field_t *field = fields + 1; field->key; field++)
        only_first = only_first && !pointer_at(map + field->data_offset);
    if (only_first) {
        emit_field(out, fields, map);
        return;
    }
    emit(out, &event,
         yaml_mapping_start_event_initialize(
             &event, NULL, NULL, true,
             schema->flags & CYAML_FLAG_FLOW ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE));
    for (const cyaml_schema_field_t *field = fields; field->key; field++)
        if (pointer_at(map + field->data_offset)) {
            emit_scalar(out, field->key, false);
            emit_field(out, field, map);
        }
    emit(out, &event, yaml_mapping_end_event_initialize(&event));
}

static void emit_list(yaml_emitter_t *out, const cyaml_schema_value_t *schema, const char *items,
                      size_t count)
{
    yaml_event_t event;
    const cyaml_schema_value_t *entry = schema->sequence.entry;
    const char *end = items + count * schema->data_size;
    const bool words = entry->type == CYAML_STRING;
    if (schema_written_as_map(schema)) {
        emit(
            out, &event,
            yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_FLOW_MAPPING_STYLE));
        for (; items < end; items += schema->data_size)
            for (const cyaml_schema_field_t *half = entry->mapping.fields; half->key; half++)
                emit_field(out, half, items);
        emit(out, &event, yaml_mapping_end_event_initialize(&event));
    } else if (words && count == 1 && !(schema->flags & CYAML_FLAG_FLOW)) {
        emit_scalar(out, pointer_at(items), false);
    } else {
        emit(out, &event,
             yaml_sequence_start_event_initialize(&event, NULL, NULL, true,
                                                  words ? YAML_FLOW_SEQUENCE_STYLE
                                                        : YAML_BLOCK_SEQUENCE_STYLE));
        for (; items < end; items += schema->data_size)
            words ? emit_scalar(out, pointer_at(items), false) : emit_map(out, entry, items);
        emit(out, &event, yaml_sequence_end_event_initialize(&event));
    }
}

/* The field's value, without its key. */
static void emit_field(yaml_emitter_t *out, const cyaml_schema_field_t *field, const char *map)
{
    const cyaml_schema_value_t *schema = &field->value;
    const char *value = pointer_at(map + field->data_offset);
    if (schema->type == CYAML_MAPPING)
        emit_map(out, schema, value);
    else if (schema->type == CYAML_SEQUENCE)
        emit_list(out, schema, value, *(const size_t *)(map + field->count_offset));
    else
        emit_scalar(out, value, schema->flags & CYAML_FLAG_SCALAR_QUOTE_DOUBLE);
}

char *shorthand_emit(const struct document *document, size_t *size)
{
    yaml_event_t event;
    char *text = NULL;
    FILE *stream = text_stream(&text, size);
    yaml_emitter_t emitter,
        *out = memory_checked(yaml_emitter_initialize(&emitter) ? &emitter : NULL);
    yaml_emitter_set_output_file(out, stream);
    yaml_emitter_set_unicode(out, true);
    yaml_emitter_set_width(out, SHORTHAND_WIDTH);
    emit(out, &event, yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING));
    emit(out, &event, yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true));
    emit_map(out, &schema_document, (const char *)document);
    emit(out, &event, yaml_document_end_event_initialize(&event, true));
    yaml_emitter_delete(out);
    fclose(stream);
    return text;
}
