#include "model/scenario/schema.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

#include "base/memory.h"

enum {
    REQUIRED = CYAML_FLAG_DEFAULT,
    OPTIONAL = CYAML_FLAG_OPTIONAL,
    FLOW = CYAML_FLAG_FLOW,
    QUOTED = CYAML_FLAG_SCALAR_QUOTE_DOUBLE,
};

#define SCALAR(type, key, flags)                                                                   \
    CYAML_FIELD_STRING_PTR(#key, flags, struct type, key, 0, CYAML_UNLIMITED)
#define LIST(type, key, flags, entry)                                                              \
    CYAML_FIELD_SEQUENCE(#key, CYAML_FLAG_POINTER | (flags), struct type, key, &(entry), 0,        \
                         CYAML_UNLIMITED)
#define SECTION(key, fields)                                                                       \
    CYAML_FIELD_MAPPING_PTR(#key, OPTIONAL | FLOW, struct document, key, fields)

static const cyaml_schema_value_t word = {
    CYAML_VALUE_STRING(CYAML_FLAG_POINTER, char, 0, CYAML_UNLIMITED),
};

static const cyaml_schema_value_t sentence = {
    CYAML_VALUE_STRING(CYAML_FLAG_POINTER | QUOTED, char, 0, CYAML_UNLIMITED),
};

static const cyaml_schema_field_t label_fields[] = {
    SCALAR(document_pair, key, REQUIRED),
    SCALAR(document_pair, value, OPTIONAL | QUOTED),
    CYAML_FIELD_END,
};

static const cyaml_schema_value_t label = {
    CYAML_VALUE_MAPPING(FLOW, struct document_pair, label_fields),
};

static const cyaml_schema_field_t leader_fields[] = {
    SCALAR(document_leader, action, OPTIONAL | QUOTED),
    SCALAR(document_leader, element, OPTIONAL),
    CYAML_FIELD_END,
};

static const cyaml_schema_field_t delay_fields[] = {
    SCALAR(document_delays, arrival, OPTIONAL),
    SCALAR(document_delays, step, OPTIONAL),
    SCALAR(document_delays, bond, OPTIONAL),
    SCALAR(document_delays, jitter, OPTIONAL),
    CYAML_FIELD_END,
};

static const cyaml_schema_field_t batch_fields[] = {
    LIST(document_batch, atoms, REQUIRED, word),
    SCALAR(document_batch, repeat, OPTIONAL),
    SCALAR(document_batch, shuffle, OPTIONAL),
    SCALAR(document_batch, after, OPTIONAL),
    SCALAR(document_batch, note, OPTIONAL | QUOTED),
    SCALAR(document_batch, pause, OPTIONAL),
    CYAML_FIELD_END,
};

static const cyaml_schema_value_t batch = {
    CYAML_VALUE_MAPPING(FLOW, struct document_batch, batch_fields),
};

static const cyaml_schema_value_t choice = {
    CYAML_VALUE_STRING(CYAML_FLAG_POINTER | QUOTED, char, 0, CYAML_UNLIMITED),
};

static const cyaml_schema_field_t note_fields[] = {
    SCALAR(document_note, when, REQUIRED),
    SCALAR(document_note, ask, OPTIONAL | QUOTED),
    LIST(document_note, choices, OPTIONAL | FLOW, choice),
    SCALAR(document_note, answer, OPTIONAL),
    SCALAR(document_note, note, REQUIRED | QUOTED),
    SCALAR(document_note, pause, OPTIONAL),
    CYAML_FIELD_END,
};

static const cyaml_schema_value_t note = {
    CYAML_VALUE_MAPPING(FLOW, struct document_note, note_fields),
};

static const cyaml_schema_field_t tally_fields[] = {
    SCALAR(document_pair, key, REQUIRED),
    SCALAR(document_pair, value, OPTIONAL),
    CYAML_FIELD_END,
};

static const cyaml_schema_value_t tally = {
    CYAML_VALUE_MAPPING(FLOW, struct document_pair, tally_fields),
};

static const cyaml_schema_field_t expect_fields[] = {
    SCALAR(document_expect, molecules, OPTIONAL),
    LIST(document_expect, leftover, OPTIONAL | FLOW, tally),
    LIST(document_expect, broken, OPTIONAL | FLOW, word),
    CYAML_FIELD_END,
};

static const cyaml_schema_field_t program_fields[] = {
    SCALAR(document_program, hydrogen, OPTIONAL | QUOTED),
    SCALAR(document_program, oxygen, OPTIONAL | QUOTED),
    SCALAR(document_program, setup, OPTIONAL | QUOTED),
    SCALAR(document_program, bond, OPTIONAL | QUOTED),
    SCALAR(document_program, bond_all, OPTIONAL | QUOTED),
    CYAML_FIELD_END,
};

/* In the order of a saved file, which ends with what may be long. */
static const cyaml_schema_field_t document_fields[] = {
    SCALAR(document, version, OPTIONAL),
    SCALAR(document, name, OPTIONAL | QUOTED),
    SCALAR(document, chapter, OPTIONAL | QUOTED),
    SCALAR(document, description, OPTIONAL | QUOTED),
    LIST(document, molecule, OPTIONAL, word),
    LIST(document, labels, OPTIONAL | FLOW, label),
    SECTION(leader, leader_fields),
    SCALAR(document, strategy, OPTIONAL),
    SECTION(program, program_fields),
    SCALAR(document, compare, OPTIONAL),
    SCALAR(document, seed, OPTIONAL),
    SCALAR(document, wakeup, OPTIONAL),
    SCALAR(document, spurious, OPTIONAL),
    SECTION(delays, delay_fields),
    LIST(document, require, OPTIONAL | FLOW, word),
    SCALAR(document, goal, OPTIONAL),
    LIST(document, hints, OPTIONAL, sentence),
    SECTION(expect, expect_fields),
    SCALAR(document, limit, OPTIONAL),
    SCALAR(document, pause, OPTIONAL),
    LIST(document, arrivals, OPTIONAL, batch),
    LIST(document, notes, OPTIONAL, note),
    LIST(document, schedule, OPTIONAL | FLOW, word),
    CYAML_FIELD_END,
};

const cyaml_schema_value_t schema_document = {
    CYAML_VALUE_MAPPING(CYAML_FLAG_POINTER, struct document, document_fields),
};

bool schema_first_key_implied(const cyaml_schema_value_t *schema)
{
    return schema == &batch || schema == &label || schema == &tally;
}

bool schema_written_as_map(const cyaml_schema_value_t *schema)
{
    return schema->type == CYAML_SEQUENCE &&
           (schema->sequence.entry == &label || schema->sequence.entry == &tally);
}

bool schema_null_is_empty(const cyaml_schema_value_t *schema)
{
    for (const cyaml_schema_field_t *field = expect_fields; field->key; field++)
        if (schema == &field->value)
            return schema->type == CYAML_SEQUENCE;
    return false;
}

bool schema_keeps_null(const cyaml_schema_value_t *schema)
{
    return schema == &choice;
}

/* libcyaml grows a list by one entry at a time, which is quadratic unless blocks double. */
static void *reallocate(void *context, void *block, size_t size)
{
    (void)context;
    if (!size) {
        free(block);
        return NULL;
    }
    if (block && size <= malloc_usable_size(block))
        return block;
    return memory_checked(realloc(block, block ? 2 * size : size));
}

static const cyaml_config_t config = { .mem_fn = reallocate, .log_level = CYAML_LOG_ERROR };

struct document *document_load(const char *longhand, size_t size, struct error *error)
{
    cyaml_data_t *document = NULL;
    errno = 0;
    const cyaml_err_t fault = cyaml_load_data((const uint8_t *)longhand, size, &config,
                                              &schema_document, &document, NULL);
    /* libcyaml reports libyaml's want of memory as any other fault. */
    if (fault != CYAML_OK && errno == ENOMEM)
        memory_checked(NULL);
    if (fault != CYAML_OK)
        error_set(error, "1:1: %s", cyaml_strerror(fault));
    return document;
}

void document_free(struct document *document)
{
    cyaml_free(&config, &schema_document, document, 0);
}
