#include "program/languages/java/class_file.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/languages/java/opcodes.h"

struct class_reader {
    struct java_pool *pool;
    struct java_class *type;
    const uint8_t *at;
};

void *java_pool_keep(struct java_pool *pool, void *block)
{
    pool->blocks = (void **)memory_reserve((void *)pool->blocks, &pool->capacity, pool->count + 1,
                                           sizeof *pool->blocks);
    return pool->blocks[pool->count++] = memory_checked(block);
}

void *java_pool_new(struct java_pool *pool, size_t count, size_t size)
{
    return java_pool_keep(pool, memory_new(count + 1, size));
}

char *java_pool_text(struct java_pool *pool, const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return java_pool_keep(pool, length < 0 ? NULL : text);
}

void java_pool_free(struct java_pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        free(pool->blocks[i]);
    free((void *)pool->blocks);
}

static unsigned read_u16(struct class_reader *reader)
{
    reader->at += 2;
    return java_u16(reader->at - 2);
}

static uint32_t read_u32(struct class_reader *reader)
{
    reader->at += 4;
    return (uint32_t)java_i32(reader->at - 4);
}

static const char *read_text(struct class_reader *reader)
{
    return reader->type->constants[read_u16(reader)].text;
}

static const char *read_class_name(struct class_reader *reader)
{
    const unsigned index = read_u16(reader);
    return index ? java_constant_text(reader->type, index) : NULL;
}

/* Returns how many entries of the pool it takes. */
static size_t read_constant(struct class_reader *reader, struct java_constant *constant)
{
    constant->tag = *reader->at++;
    switch (constant->tag) {
    case CONSTANT_UTF8: {
        const unsigned length = read_u16(reader);
        constant->text = java_pool_keep(reader->pool, strndup((const char *)reader->at, length));
        reader->at += length;
        return 1;
    }
    case CONSTANT_INTEGER:
    case CONSTANT_FLOAT: {
        const uint32_t bits = read_u32(reader);
        float real;
        memcpy(&real, &bits, sizeof real);
        constant->integer = (int32_t)bits;
        constant->real = real;
        return 1;
    }
    case CONSTANT_LONG:
    case CONSTANT_DOUBLE: {
        const uint64_t high = read_u32(reader);
        constant->integer = (int64_t)(high << 32 | read_u32(reader));
        memcpy(&constant->real, &constant->integer, sizeof constant->real);
        return 2;
    }
    case CONSTANT_CLASS:
    case CONSTANT_STRING:
    case CONSTANT_METHOD_TYPE:
        constant->first = read_u16(reader);
        return 1;
    default:
        constant->first =
            constant->tag == CONSTANT_METHOD_HANDLE ? *reader->at++ : read_u16(reader);
        constant->second = read_u16(reader);
        return 1;
    }
}

/* Skip a list of attributes. Returns a reader of the one so named, whose `at` is NULL if none is.
 */
static struct class_reader read_attribute(struct class_reader *reader, const char *name)
{
    struct class_reader found = { reader->pool, reader->type, NULL };
    for (unsigned count = read_u16(reader); count > 0; count--) {
        const bool wanted = strcmp(read_text(reader), name) == 0;
        const uint32_t length = read_u32(reader);
        if (wanted)
            found.at = reader->at;
        reader->at += length;
    }
    return found;
}

static void read_code(struct class_reader *reader, struct java_method *method)
{
    read_u16(reader); /* the depth of its stack */
    method->locals = (int)read_u16(reader);
    method->length = read_u32(reader);
    method->code = reader->at;
    reader->at += method->length;
    method->handler_count = read_u16(reader);
    method->handlers = java_pool_new(reader->pool, method->handler_count, sizeof *method->handlers);
    for (size_t i = 0; i < method->handler_count; i++) {
        method->handlers[i].from = read_u16(reader);
        method->handlers[i].to = read_u16(reader);
        method->handlers[i].target = read_u16(reader);
        method->handlers[i].type = read_class_name(reader);
    }
    method->lines = java_pool_new(reader->pool, method->length, sizeof *method->lines);
    struct class_reader lines = read_attribute(reader, "LineNumberTable");
    for (unsigned count = lines.at ? read_u16(&lines) : 0; count > 0; count--) {
        const unsigned start = read_u16(&lines);
        method->lines[start] = (int)read_u16(&lines);
    }
}

static void read_members(struct class_reader *reader)
{
    struct java_class *type = reader->type;
    type->field_count = read_u16(reader);
    type->fields = java_pool_new(reader->pool, type->field_count, sizeof *type->fields);
    for (struct java_field *field = type->fields; field < type->fields + type->field_count;
         field++) {
        field->owner = type;
        field->access = read_u16(reader);
        field->name = read_text(reader);
        field->type = read_text(reader);
        read_attribute(reader, "");
    }
    type->method_count = read_u16(reader);
    type->methods = java_pool_new(reader->pool, type->method_count, sizeof *type->methods);
    for (struct java_method *method = type->methods; method < type->methods + type->method_count;
         method++) {
        method->owner = type;
        method->access = read_u16(reader);
        method->name = read_text(reader);
        method->type = read_text(reader);
        struct class_reader code = read_attribute(reader, "Code");
        if (code.at)
            read_code(&code, method);
    }
}

static void read_bootstraps(struct class_reader *reader)
{
    const unsigned count = read_u16(reader);
    const uint8_t **starts = (const uint8_t **)java_pool_new(reader->pool, count, sizeof *starts);
    for (unsigned i = 0; i < count; i++) {
        starts[i] = reader->at;
        reader->at += 4 + 2 * java_u16(reader->at + 2);
    }
    reader->type->bootstraps = starts;
}

struct java_class *java_class_read(struct java_pool *pool, const uint8_t *bytes)
{
    enum { MAGIC_AND_VERSION = 8 };
    struct java_class *type = java_pool_new(pool, 1, sizeof *type);
    struct class_reader reader = { pool, type, bytes + MAGIC_AND_VERSION };
    type->constant_count = read_u16(&reader);
    type->constants = java_pool_new(pool, type->constant_count, sizeof *type->constants);
    for (size_t i = 1; i < type->constant_count;)
        i += read_constant(&reader, &type->constants[i]);
    type->access = read_u16(&reader);
    type->name = read_class_name(&reader);
    type->base = read_class_name(&reader);
    type->interface_count = read_u16(&reader);
    type->interfaces =
        (const char **)java_pool_new(pool, type->interface_count, sizeof *type->interfaces);
    for (size_t i = 0; i < type->interface_count; i++)
        type->interfaces[i] = read_class_name(&reader);
    read_members(&reader);
    struct class_reader bootstraps = read_attribute(&reader, "BootstrapMethods");
    if (bootstraps.at)
        read_bootstraps(&bootstraps);
    return type;
}

const char *java_constant_text(const struct java_class *type, unsigned index)
{
    return type->constants[type->constants[index].first].text;
}

struct java_reference java_constant_reference(const struct java_class *type, unsigned index)
{
    const struct java_constant *pool = type->constants, *member = &pool[pool[index].second];
    return (struct java_reference){ java_constant_text(type, pool[index].first),
                                    pool[member->first].text, pool[member->second].text };
}

size_t java_instruction_length(const uint8_t *code, size_t at)
{
    const unsigned op = code[at];
    const size_t table = (at + 4) & ~(size_t)3;
    if (op == TABLESWITCH)
        return table + 16 - at +
               4 * (size_t)(java_i32(code + table + 8) - java_i32(code + table + 4));
    if (op == LOOKUPSWITCH)
        return table + 8 - at + 8 * (size_t)java_i32(code + table + 4);
    if (op == WIDE)
        return code[at + 1] == IINC ? 6 : 4;
    if (op == INVOKEINTERFACE || op == INVOKEDYNAMIC || op == GOTO_W)
        return 5;
    if (op == MULTIANEWARRAY)
        return 4;
    if (op == BIPUSH || op == LDC || op == NEWARRAY || (op >= ILOAD && op <= ALOAD) ||
        (op >= ISTORE && op <= ASTORE))
        return 2;
    const bool two_bytes = op == SIPUSH || op == LDC_W || op == LDC2_W || op == IINC ||
                           (op >= IFEQ && op <= GOTO) || (op >= GETSTATIC && op <= ANEWARRAY) ||
                           op == CHECKCAST || op == INSTANCEOF || op >= IFNULL;
    return two_bytes ? 3 : 1;
}

const char *java_type_end(const char *type)
{
    type += strspn(type, "[");
    return (*type == 'L' ? strchr(type, ';') : type) + 1;
}

int java_parameter_slots(const char *method_type)
{
    int slots = 0;
    for (const char *type = method_type + 1; *type != ')'; type = java_type_end(type))
        slots += java_type_slots(type);
    return slots;
}

const char *java_result_type(const char *method_type)
{
    return strchr(method_type, ')') + 1;
}
