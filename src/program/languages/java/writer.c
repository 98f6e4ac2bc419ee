/* Instructions, calls and the making of objects. */
#include "program/languages/java/writer.h"

#include <ctype.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

static void emit_support(struct java_writer *writer, const char *name)
{
    const struct java_class *support = java_find_class(writer->linker, JAVA_LIBRARY "Support");
    const struct java_method *method = support->methods;
    while (strcmp(method->name, name) != 0)
        method++;
    java_emit_invoke(writer, INVOKESTATIC,
                     (struct java_reference){ support->name, name, method->type });
}

void java_emit(struct java_writer *writer, const char *format, ...)
{
    char text[1024];
    FORMAT_ARGUMENTS(text, format);
    for (char *rest = text, *item; (item = strsep(&rest, ";"));) {
        item += strspn(item, " ");
        if (*item == '@')
            emit_support(writer, item + 1);
        else if (*item == '+' || *item == '-')
            fprintf(writer->out, "%d native %d %s\n", writer->line, *item == '+' ? 2 : 1, item + 1);
        else if (text_starts_with(item, "label "))
            fprintf(writer->out, "%s\n", item);
        else if (*item)
            fprintf(writer->out, "%d %s\n", writer->line, item);
    }
}

void java_emit_text(struct java_writer *writer, const char *text)
{
    fprintf(writer->out, "%d text ", writer->line);
    for (; *text; text++)
        if (*text == '\n' || *text == '\\')
            fputs(*text == '\n' ? "\\n" : "\\\\", writer->out);
        else
            fputc(*text, writer->out);
    fputc('\n', writer->out);
}

/* Catch clauses and Object's methods are often boilerplate that never runs. */
static void note_need(const struct java_writer *writer, const char *name, const char *selector)
{
    const char *method = writer->method ? writer->method->name : "";
    if (!writer->line || writer->in_catch ||
        text_has_word("toString equals hashCode", method, strlen(method)))
        return;
    struct java_need *need = java_pool_new(&writer->linker->pool, 1, sizeof *need);
    *need = (struct java_need){ name, selector, writer->line };
    java_list_add(&writer->linker->needs, need);
}

void java_emit_refusal(struct java_writer *writer, const char *what)
{
    note_need(writer, what, NULL);
    java_emit(writer, "text uses %s; -refuse; throw", what);
}

void java_write_heading(struct java_writer *writer, const char *name, int parameters, int locals,
                        bool library)
{
    fprintf(writer->out, "function %s %d%s\n", name, locals, library ? " library" : "");
    for (int i = 0; i < parameters; i++)
        fprintf(writer->out, "parameter p%d\n", i);
}

void java_emit_initialize(struct java_writer *writer, struct java_class *type)
{
    while (type && !java_own_method(type, "<clinit>()"))
        type = java_base(writer->linker, type);
    if (type && !(writer->method && type == writer->method->owner))
        java_emit(writer, "function %d 0; call 0; pop",
                  java_function_number(writer->linker, &type->initializer));
}

void java_emit_new(struct java_writer *writer, const char *name)
{
    struct java_linker *linker = writer->linker;
    struct java_class *type = java_find_class(linker, name);
    if (!type) {
        java_emit_refusal(writer, java_short_name(linker, name));
        return;
    }
    bool locked = linker->locks_anything && !(writer->method && writer->method->owner->library);
    for (const struct java_class *at = type; at; at = java_base(linker, at))
        locked |= at->locked;
    type->instantiated = true;
    java_emit_initialize(writer, type);
    java_emit(writer, "new %d; %s", java_class_number(linker, type), locked ? "@withMonitor" : "");
}

/* A method of Natives that is not a native of the form. False if it is one. */
static bool emit_intrinsic(struct java_writer *writer, const char *name)
{
    static const struct {
        const char *name, *code;
    } intrinsics[] = {
        { "newCell", "cell; pick 0; roll 2; set_cell element" },
        { "cellValue", "get_cell element" },
        { "releaseHydrogen", "release 0; call 0" },
        { "releaseOxygen", "release 1; call 0" },
        { "thread", "function 0 1; -thread" }, /* function 0 is THREAD_BODY */
    };
    for (size_t i = 0; i < ARRAY_LEN(intrinsics); i++)
        if (strcmp(intrinsics[i].name, name) == 0) {
            java_emit(writer, "%s", intrinsics[i].code);
            return true;
        }
    if (text_starts_with(name, "opaque"))
        java_emit(writer, "opaque");
    else if (text_starts_with(name, "claim"))
        java_emit(writer, "-claim");
    else if (strcmp(name, "watchesBarriers") == 0)
        java_emit(writer, "int %d", writer->linker->watches_barriers);
    else if (strcmp(name, "comparesObjects") == 0)
        java_emit(writer, "int %d", writer->linker->compares_objects);
    else if (strcmp(name, "signalsOne") == 0)
        java_emit(writer, "int %d", writer->linker->signals_one);
    else if (strcmp(name, "commonRequest") == 0)
        java_emit(writer, "int %d", writer->linker->request);
    else
        return false;
    return true;
}

static void emit_native(struct java_writer *writer, const struct java_method *method)
{
    int count = 0, above = java_parameter_slots(method->type);
    for (const char *type = method->type + 1; *type != ')'; type = java_type_end(type), count++) {
        above -= java_type_slots(type);
        if (java_type_slots(type) == 2)
            java_emit(writer, "roll %d; pop", above);
    }
    char name[32] = "";
    for (const char *at = method->name; *at; at++)
        text_append(name, sizeof name, isupper(*at) ? "_%c" : "%c", tolower(*at));
    if (!emit_intrinsic(writer, method->name))
        java_emit(writer, "native %d %s", count, name);
    if (*java_result_type(method->type) == 'Z')
        java_emit(writer, "-to_int");
}

static void emit_direct(struct java_writer *writer, struct java_method *method)
{
    const int slots = java_parameter_slots(method->type) + !(method->access & ACC_STATIC);
    if (method->access & ACC_STATIC)
        java_emit_initialize(writer, method->owner);
    java_emit(writer, "function %d 0", java_function_number(writer->linker, method));
    for (int i = 0; i < slots; i++)
        java_emit(writer, "roll %d", slots);
    java_emit(writer, "call %d", slots);
}

/* A switch on a string needs this, and every string that is not opaque is a literal. */
static void emit_string_hash(struct java_writer *writer)
{
    const struct java_class *type = writer->method->owner;
    const size_t end = writer->labels++;
    for (unsigned i = 1; i < type->constant_count; i++) {
        if (type->constants[i].tag != CONSTANT_STRING)
            continue;
        const char *text = java_constant_text(type, i), *at = text;
        uint32_t hash = 0;
        for (; *at && isascii(*at); at++)
            hash = 31U * hash + (unsigned char)*at;
        if (*at)
            continue;
        java_emit(writer, "int %d; pick 1", (int32_t)hash);
        java_emit_text(writer, text);
        java_emit(writer, "+same; if %zu; pop", end);
    }
    java_emit(writer, "@nonNull; opaque; label %zu; roll 1; pop", end);
}

/* The exceptions of the library share their constructors; other classes have their own. */
static struct java_method *find_target(struct java_linker *linker, const struct java_class *type,
                                       const char *selector)
{
    if (!type)
        return NULL;
    if (*selector != '<' || java_find_field(linker, type->name, "cause"))
        return java_find_method(linker, type, selector);
    return java_own_method(type, selector);
}

/* Of the receiver, which is under this many slots. */
static void emit_monitor_of(struct java_writer *writer, int slots)
{
    java_emit(writer, "roll %d; @monitorOf", slots);
    for (int i = 0; i < slots; i++)
        java_emit(writer, "roll %d", slots);
}

void java_emit_invoke(struct java_writer *writer, enum java_opcode op, struct java_reference call)
{
    struct java_linker *linker = writer->linker;
    if (*call.name == '<' && strcmp(call.owner, "java/lang/Object") == 0) {
        java_emit(writer, "pop");
        return;
    }
    const bool on_string = op == INVOKEVIRTUAL && strcmp(call.owner, "java/lang/String") == 0;
    if (on_string && strcmp(call.name, "hashCode") == 0) {
        emit_string_hash(writer);
        return;
    }
    if (strcmp(call.owner, "java/util/Arrays") == 0 && !writer->after_array_literal) {
        java_emit_refusal(writer,
                          java_pool_text(&linker->pool, "Arrays.%s of an array", call.name));
        return;
    }
    if (*call.owner == '[' && strcmp(writer->method->name, "values") == 0 &&
        strcmp(writer->method->owner->base, "java/lang/Enum") == 0)
        call.name = "copy";
    if (on_string) /* a text has no class, so its model's methods are static */
        call.type = java_pool_text(&linker->pool, "(Ljava/lang/String;%s", call.type + 1);
    const char *selector = java_selector(linker, call.name, call.type);
    struct java_method *method = find_target(linker, java_find_class(linker, call.owner), selector);
    const bool virtual = (op == INVOKEVIRTUAL || op == INVOKEINTERFACE) && !on_string;
    const int slots = java_parameter_slots(call.type);

    if (virtual && !(method && (method->access & ACC_PRIVATE))) {
        java_use_selector(linker, selector);
        if (text_starts_with(call.owner, "java"))
            note_need(writer,
                      java_pool_text(&linker->pool, "%s.%s", java_short_name(linker, call.owner),
                                     selector),
                      selector);
        if (text_has_word("wait notify notifyAll", call.name, strlen(call.name)))
            emit_monitor_of(writer, slots);
        java_emit(writer, "invoke %d %s", slots, selector);
    } else if (method && method->code) {
        if (virtual)
            java_emit(writer, "pick %d; @nonNull; pop", slots);
        emit_direct(writer, method);
    } else if (method && (method->access & ACC_NATIVE) && method->owner->library) {
        emit_native(writer, method);
    } else {
        const char *owner = java_short_name(linker, call.owner);
        java_emit_refusal(
            writer, *selector == '<'
                        ? java_pool_text(&linker->pool, "new %s%s", owner, strchr(selector, '('))
                        : java_pool_text(&linker->pool, "%s.%s", owner, selector));
    }
    static const char *const results[] = { "pop", "", "none" };
    java_emit(writer, "%s", results[java_type_slots(java_result_type(call.type))]);
}
