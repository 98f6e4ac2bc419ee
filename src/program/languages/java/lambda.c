/* A lambda or a method reference becomes a class, with a field for each slot that it captures. */
#include <string.h>

#include "program/languages/java/writer.h"

enum handle_kind { REF_VIRTUAL = 5, REF_STATIC, REF_SPECIAL, REF_NEW, REF_INTERFACE };

struct java_lambda {
    enum handle_kind kind;
    struct java_reference target;
    int line;
};

static struct java_class *make_class(struct java_writer *writer, const char *site_type)
{
    struct java_pool *pool = &writer->linker->pool;
    struct java_class *type = java_pool_new(pool, 1, sizeof *type);
    const char *interface = java_result_type(site_type) + 1;
    *type = (struct java_class){
        .name = java_pool_text(pool, "lambda#%zu", writer->linker->loaded.count),
        .base = "java/lang/Object",
        .library = true,
        .interfaces = (const char **)java_pool_new(pool, 1, sizeof(char *)),
        .interface_count = 1,
        .field_count = (size_t)java_parameter_slots(site_type),
        .methods = java_pool_new(pool, 1, sizeof *type->methods),
        .method_count = 1,
    };
    type->interfaces[0] = java_pool_text(pool, "%.*s", (int)strlen(interface) - 1, interface);
    type->fields = java_pool_new(pool, type->field_count, sizeof *type->fields);
    for (size_t i = 0; i < type->field_count; i++)
        type->fields[i] = (struct java_field){ .name = java_pool_text(pool, "captured%zu", i),
                                               .type = "Ljava/lang/Object;",
                                               .owner = type };
    return type;
}

void java_emit_lambda(struct java_writer *writer, unsigned call_site)
{
    const struct java_class *owner = writer->method->owner;
    const struct java_constant *pool = owner->constants, *site = &pool[pool[call_site].second];
    const uint8_t *bootstrap = owner->bootstraps[pool[call_site].first];
    const struct java_reference factory =
        java_constant_reference(owner, pool[java_u16(bootstrap)].second);
    if (strcmp(factory.name, "metafactory") != 0) {
        java_emit_refusal(writer, java_short_name(writer->linker, factory.owner));
        return;
    }
    const struct java_constant *handle = &pool[java_u16(bootstrap + 6)];
    struct java_lambda *lambda = java_pool_new(&writer->linker->pool, 1, sizeof *lambda);
    *lambda = (struct java_lambda){ handle->first, java_constant_reference(owner, handle->second),
                                    writer->line };
    struct java_class *type = make_class(writer, pool[site->second].text);
    type->methods[0] = (struct java_method){
        .name = pool[site->first].text,
        .type = java_constant_text(owner, java_u16(bootstrap + 4)),
        .owner = type,
        .lambda = lambda,
    };
    java_linker_add(writer->linker, type);
    java_emit_new(writer, type->name);
    for (size_t i = type->field_count; i-- > 0;)
        java_emit(writer, "pick 0; roll 2; set captured%zu", i);
}

/* Box, unbox or widen the value on top of the stack. */
static void emit_conversion(struct java_writer *writer, const char *from, const char *to)
{
    if (*to == 'V') {
        for (int i = 0; i < java_type_slots(from); i++)
            java_emit(writer, "pop");
    } else if (java_is_object(from) && !java_is_object(to)) {
        java_emit(writer, "get value; %s", java_type_slots(to) == 2 ? "none" : "");
    } else if (!java_is_object(from) && java_is_object(to) && strchr("CIJZ", *from)) {
        java_emit(writer, "@box%c", *from);
    } else if (*from == 'I' && *to == 'J') {
        java_emit(writer, "none");
    } else if (*from != *to && !(java_is_object(from) && java_is_object(to))) {
        java_emit_refusal(writer, "a method reference that converts a number");
    }
}

void java_write_lambda(struct java_writer *writer)
{
    static const enum java_opcode calls[] = { INVOKEVIRTUAL, INVOKESTATIC, INVOKESPECIAL,
                                              INVOKESPECIAL, INVOKEINTERFACE };
    const struct java_method *method = writer->method;
    const struct java_lambda *lambda = method->lambda;
    const int slots = 1 + java_parameter_slots(method->type);
    java_write_heading(writer, "lambda", slots, slots, true);
    writer->line = lambda->line;
    if (lambda->kind == REF_NEW) {
        java_emit_new(writer, lambda->target.owner);
        java_emit(writer, "pick 0");
    }
    /* The target's parameters, with its receiver first. */
    const bool receives = lambda->kind != REF_STATIC && lambda->kind != REF_NEW;
    const char *wanted = java_pool_text(&writer->linker->pool, "%s%s", receives ? "L;" : "",
                                        lambda->target.type + 1);
    for (size_t i = 0; i < method->owner->field_count; i++)
        java_emit(writer, "load 0; get captured%zu", i);
    for (int left = (int)method->owner->field_count; left > 0; wanted = java_type_end(wanted))
        left -= java_type_slots(wanted);
    int local = 1;
    for (const char *given = method->type + 1; *given != ')'; given = java_type_end(given)) {
        for (int i = 0; i < java_type_slots(given); i++)
            java_emit(writer, "load %d", local++);
        emit_conversion(writer, given, wanted);
        wanted = java_type_end(wanted);
    }
    java_emit_invoke(writer, calls[lambda->kind - REF_VIRTUAL], lambda->target);
    const char *result = java_result_type(method->type);
    emit_conversion(writer, lambda->kind == REF_NEW ? "L;" : java_result_type(lambda->target.type),
                    result);
    static const char *const results[] = { "none", "", "pop" };
    java_emit(writer, "%s; return", results[java_type_slots(result)]);
}
