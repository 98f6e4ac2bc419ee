/* The whole form: the solution's class, all that it can reach, and the hooks that run it. */
#include "program/languages/java/translate.h"

#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "program/languages/java/writer.h"

static const char *const entries[] = { "hydrogen(Runnable)", "oxygen(Runnable)" };

static bool is_solution(struct java_linker *linker, const struct java_class *type)
{
    return !type->library && !(type->access & ACC_ABSTRACT) &&
           java_find_method(linker, type, entries[0]) && java_find_method(linker, type, entries[1]);
}

/* Among several, the one called H2O is the one that a judge would run. */
static struct java_class *find_solution(struct java_linker *linker, struct error *error)
{
    struct java_class *any = NULL, *usual = NULL;
    int count = 0, usual_count = 0;
    char names[400] = "";
    for (size_t i = 0; i < linker->loaded.count; i++) {
        struct java_class *type = linker->loaded.items[i];
        if (!is_solution(linker, type))
            continue;
        const char *name = java_short_name(linker, type->name);
        text_append(names, sizeof names, "%s%s", count++ ? ", " : "", name);
        any = type;
        if (strcmp(name, "H2O") == 0 && !usual_count++)
            usual = type;
    }
    if (count == 1 || usual_count == 1)
        return count == 1 ? any : usual;
    if (count)
        error_set(error, "it has several solutions (%s); call just one of them H2O", names);
    else
        error_set(error, "no class has the methods %s and %s", entries[0], entries[1]);
    return NULL;
}

/* An inner class's constructor is passed an instance of the outer class. */
static const struct java_method *find_constructor(const struct java_class *type, bool *inner)
{
    const char *last = strrchr(type->name, '$');
    const size_t outer = last ? (size_t)(last - type->name) : 0;
    const struct java_method *plain = java_own_method(type, "<init>()");
    *inner = !plain;
    for (size_t i = 0; !plain && last && i < type->method_count; i++) {
        const struct java_method *method = &type->methods[i];
        if (strcmp(method->name, "<init>") == 0 && text_starts_with(method->type, "(L") &&
            strncmp(method->type + 2, type->name, outer) == 0 &&
            strcmp(method->type + 2 + outer, ";)V") == 0)
            return method;
    }
    return plain;
}

/* The outer instance is often only a test's, so it is not constructed unless it is used. */
static bool emit_construction(struct java_writer *writer, struct java_class *type,
                              struct error *error)
{
    bool inner;
    const struct java_method *constructor = find_constructor(type, &inner);
    if (!constructor)
        return error_set(error, "%s needs a constructor with no parameters",
                         java_short_name(writer->linker, type->name));
    java_emit_new(writer, type->name);
    java_emit(writer, "pick 0");
    if (inner) {
        struct java_class *outer =
            java_find_class(writer->linker, java_pool_text(&writer->linker->pool, "%.*s",
                                                           (int)strcspn(constructor->type + 2, ";"),
                                                           constructor->type + 2));
        if (!type->uses_outer)
            java_emit(writer, "new %d", java_class_number(writer->linker, outer));
        else if (!emit_construction(writer, outer, error))
            return false;
    }
    java_emit_invoke(writer, INVOKESPECIAL,
                     (struct java_reference){ type->name, "<init>", constructor->type });
    return true;
}

static void write_initializer(struct java_writer *writer)
{
    struct java_linker *linker = writer->linker;
    struct java_class *type = writer->method->owner;
    struct java_field *begun = java_pool_new(&linker->pool, 1, sizeof *begun);
    *begun = (struct java_field){ "$initialized", "Z", ACC_SYNTHETIC, .owner = type };
    const int flag = java_global_number(linker, begun);
    java_write_heading(writer, "initialize", 0, 0, true);
    java_emit(writer, "get_global %d; if 0; int 1; set_global %d", flag, flag);
    java_emit_initialize(writer, java_base(linker, type));
    java_emit_invoke(writer, INVOKESTATIC,
                     (struct java_reference){ type->name, "<clinit>", "()V" });
    java_emit(writer, "label 0; none; return");
}

/* Write each function that has a number, and each that a virtual call may then reach. */
static void write_reachable(struct java_linker *linker, FILE *out, size_t written)
{
    while (written < linker->functions.count) {
        while (written < linker->functions.count) {
            struct java_writer writer = { linker, out,
                                          .method = linker->functions.items[written++] };
            if (writer.method->lambda)
                java_write_lambda(&writer);
            else if (writer.method->code)
                java_write_bytecode(&writer);
            else
                write_initializer(&writer);
        }
        for (size_t c = 0; c < linker->classes.count; c++) {
            const struct java_class *type = linker->classes.items[c];
            for (size_t s = 0; type->instantiated && s < linker->selectors.count; s++) {
                struct java_method *method =
                    java_find_method(linker, type, linker->selectors.items[s]);
                if (method && (method->code || method->lambda))
                    java_function_number(linker, method);
            }
        }
    }
}

static void write_variable(FILE *out, const char *record, const char *name,
                           const struct java_field *field)
{
    const bool user = !field->owner->library, object = java_is_object(field->type);
    const bool set_once =
        (field->access & ACC_FINAL) || (object && field->writes == 1 && !field->written_late);
    const bool global = *record == 'g';
    fprintf(out, "%s %s", record, name);
    if (field->access & ACC_VOLATILE)
        fputs(" volatile", out);
    if (set_once && !(field->access & ACC_VOLATILE) && (user || global))
        fputs(" final", out);
    else
        fputs(object ? " none" : " zero", out);
    const bool hidden = ((field->access & ACC_SYNTHETIC) && *name == '$') ||
                        (global && !user && !(field->access & ACC_PUBLIC));
    fputs(hidden ? " hidden\n" : "\n", out);
}

/* Object has every selector as unmodelled, so that a call with no method is refused by name. */
static void write_class(struct java_linker *linker, FILE *out, const struct java_class *type)
{
    const struct java_class *base = java_base(linker, type);
    fprintf(out, "class %s %d%s\n", java_short_name(linker, type->name),
            base ? base->number - 1 : -1, type->library ? " library" : "");
    for (size_t i = 0; i < type->interface_count; i++) {
        const struct java_class *interface = java_find_class(linker, type->interfaces[i]);
        if (interface && (interface->access & ACC_INTERFACE))
            fprintf(out, "is %d\n", interface->number - 1);
    }
    for (size_t i = 0; i < type->field_count; i++)
        if (!(type->fields[i].access & ACC_STATIC))
            write_variable(out, "field", java_field_name(linker, &type->fields[i]),
                           &type->fields[i]);
    for (size_t i = 0; i < linker->selectors.count; i++) {
        const char *selector = linker->selectors.items[i];
        const struct java_method *method =
            type->instantiated ? java_find_method(linker, type, selector) : NULL;
        if (method && method->function)
            fprintf(out, "method %s %d\n", selector, method->function - 1);
        else if (!base)
            fprintf(out, "unmodelled %s\n", selector);
    }
}

/* The first functions, in this order. */
enum {
    THREAD_BODY,
    CONSTRUCT,
    RUN_HYDROGEN,
    RUN_OXYGEN,
    THROW_ERROR,
    NEW_LITERAL,
    FIXED_FUNCTIONS
};

static bool write_fixed(struct java_writer *writer, struct java_class *solution,
                        struct error *error)
{
    for (int i = 0; i < FIXED_FUNCTIONS; i++)
        java_list_add(&writer->linker->functions, &solution->initializer);
    java_write_heading(writer, "thread", 0, 1, true);
    java_use_selector(writer->linker, "run()");
    java_emit(writer, "load 0; invoke 0 run(); return");

    java_write_heading(writer, "construct", 0, 0, true);
    if (!emit_construction(writer, solution, error))
        return false;
    java_emit(writer, "return");

    for (int role = 0; role < 2; role++) {
        const struct java_method *entry = java_find_method(writer->linker, solution, entries[role]);
        const bool is_static = entry->access & ACC_STATIC;
        java_write_heading(writer, entry->name, 1, 1, true);
        java_emit(writer, "%s; int %d; @callback", is_static ? "" : "load 0", role);
        java_emit_invoke(writer, is_static ? INVOKESTATIC : INVOKEVIRTUAL,
                         (struct java_reference){ solution->name, entry->name, entry->type });
        java_emit(writer, "none; return");
    }
    java_write_heading(writer, "error", 2, 2, true);
    java_emit(writer, "load 0; @error; throw");
    java_write_heading(writer, "literal", 0, 0, true);
    java_emit(writer, "@literal; %s; return", writer->linker->locks_classes ? "@withMonitor" : "");
    return true;
}

/* Every class that can be reached is initialized here, so no two threads ever race to do it. */
static void write_setup(struct java_writer *writer, struct java_class *solution)
{
    struct java_linker *linker = writer->linker;
    java_write_heading(writer, "setup", 0, 0, true);
    for (size_t i = 0; i < linker->loaded.count; i++) {
        const struct java_class *type = linker->loaded.items[i];
        if (type->literal.global)
            java_emit(writer, "function %d 0; call 0; name %s; set_global %d", NEW_LITERAL,
                      type->literal.name, type->literal.global - 1);
    }
    for (size_t i = 0; i < linker->locked_texts.count; i++) {
        java_emit_text(writer, linker->locked_texts.items[i]);
        java_emit(writer, "@withMonitor; pop");
    }
    java_emit_initialize(writer, solution);
    for (size_t i = 0; i < linker->loaded.count; i++) {
        struct java_class *type = linker->loaded.items[i];
        if (type->initializer.function)
            java_emit_initialize(writer, type);
    }
    java_emit(writer, "function %d 0; call 0; return", CONSTRUCT);
    fprintf(writer->out, "hook setup %zu\nhook hydrogen %d\nhook oxygen %d\nhook error %d\n",
            linker->functions.count, RUN_HYDROGEN, RUN_OXYGEN, THROW_ERROR);
}

static bool is_met(const struct java_linker *linker, const struct java_need *need)
{
    for (size_t i = 0; need->selector && i < linker->loaded.count; i++)
        if (java_own_method(linker->loaded.items[i], need->selector))
            return true;
    return false;
}

static bool check_needs(const struct java_linker *linker, struct error *error)
{
    const struct java_need *first = NULL;
    for (size_t i = 0; i < linker->needs.count; i++) {
        const struct java_need *need = linker->needs.items[i];
        if ((!first || need->line < first->line) && !is_met(linker, need))
            first = need;
    }
    return !first ||
           error_set(error, "%d: uses %s, which is not modelled", first->line, first->name);
}

char *java_translate(struct java_linker *linker, struct error *error)
{
    struct java_class *solution = find_solution(linker, error);
    if (!solution)
        return NULL;
    java_find_usage(linker);
    char *form;
    size_t size;
    struct java_writer writer = { linker, .out = text_stream(&form, &size) };
    if (!write_fixed(&writer, solution, error)) {
        fclose(writer.out);
        free(form);
        return NULL;
    }
    if (linker->locked_texts.count) /* so that what the set-up calls is written too */
        java_function_number(linker,
                             java_own_method(java_find_class(linker, JAVA_LIBRARY "Support"),
                                             "withMonitor(Object)"));
    write_reachable(linker, writer.out, FIXED_FUNCTIONS);
    write_setup(&writer, solution);
    for (size_t i = 0; i < linker->globals.count; i++) {
        const struct java_field *field = linker->globals.items[i];
        write_variable(writer.out, "global", field->name, field);
    }
    if (linker->asks_fairness)
        fputs("global $fair hidden\n", writer.out);
    for (size_t i = 0; i < linker->classes.count; i++)
        write_class(linker, writer.out, linker->classes.items[i]);
    fclose(writer.out);
    if (check_needs(linker, error))
        return form;
    free(form);
    return NULL;
}
