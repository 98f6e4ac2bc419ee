#include "program/languages/java/linker.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

void java_list_add(struct java_list *list, void *item)
{
    list->items = (void **)memory_reserve((void *)list->items, &list->capacity, list->count + 1,
                                          sizeof *list->items);
    list->items[list->count++] = item;
}

void java_linker_add(struct java_linker *linker, struct java_class *type)
{
    type->library |= text_starts_with(type->name, JAVA_LIBRARY);
    for (size_t i = 0; i < type->method_count; i++) {
        struct java_method *method = &type->methods[i];
        const bool escaped = type->library && *method->name == '$';
        method->selector = java_selector(linker, method->name + escaped, method->type);
    }
    type->literal = (struct java_field){
        .name = java_pool_text(&linker->pool, "%s.class", java_short_name(linker, type->name)),
        .type = "Ljava/lang/Class;",
        .access = ACC_STATIC | ACC_FINAL,
        .owner = type,
    };
    type->initializer.owner = type;
    java_list_add(&linker->loaded, type);
}

void java_linker_free(struct java_linker *linker)
{
    const struct java_list *lists[] = { &linker->loaded,      &linker->classes,
                                        &linker->functions,   &linker->globals,
                                        &linker->selectors,   &linker->needs,
                                        &linker->locked_texts };
    for (size_t i = 0; i < ARRAY_LEN(lists); i++)
        free((void *)lists[i]->items);
    java_pool_free(&linker->pool);
}

const char *java_short_name(struct java_linker *linker, const char *name)
{
    if (*name == '[')
        return "Array";
    const char *start = name;
    for (const char *at = name; *at; at++)
        if (*at == '/' || (*at == '$' && at[1] > '9'))
            start = at + 1;
    const char *suffix = text_starts_with(name, JAVA_LIBRARY) ? strstr(start, "Model") : NULL;
    return suffix ? java_pool_text(&linker->pool, "%.*s", (int)(suffix - start), start) : start;
}

static const char *type_name(struct java_linker *linker, const char *type)
{
    static const char letters[] = "BCDFIJSZ";
    static const char *const names[] = { "byte", "char", "double", "float",
                                         "int",  "long", "short",  "boolean" };
    if (*type == '[')
        return java_pool_text(&linker->pool, "%s[]", type_name(linker, type + 1));
    if (*type != 'L')
        return names[strchr(letters, *type) - letters];
    return java_short_name(
        linker, java_pool_text(&linker->pool, "%.*s", (int)strcspn(type + 1, ";"), type + 1));
}

const char *java_selector(struct java_linker *linker, const char *name, const char *type)
{
    const char *parameters = "";
    for (const char *at = type + 1; *at != ')'; at = java_type_end(at))
        parameters = java_pool_text(&linker->pool, "%s%s%s", parameters, *parameters ? "," : "",
                                    type_name(linker, at));
    return java_pool_text(&linker->pool, "%s(%s)", name, parameters);
}

static struct java_class *loaded_class(const struct java_linker *linker, const char *name)
{
    for (size_t i = 0; i < linker->loaded.count; i++) {
        struct java_class *type = linker->loaded.items[i];
        if (strcmp(type->name, name) == 0)
            return type;
    }
    return NULL;
}

struct java_class *java_find_class(struct java_linker *linker, const char *name)
{
    static const char *const packages[] = { "java/lang/",
                                            "java/io/",
                                            "java/util/",
                                            "java/util/logging/",
                                            "java/util/concurrent/",
                                            "java/util/concurrent/atomic/",
                                            "java/util/concurrent/locks/" };
    if (*name == '[')
        return loaded_class(linker, JAVA_LIBRARY "ArrayModel");
    for (size_t i = 0; i < ARRAY_LEN(packages); i++) {
        if (!text_starts_with(name, packages[i]) || strchr(name + strlen(packages[i]), '/'))
            continue;
        char model[128];
        snprintf(model, sizeof model, JAVA_LIBRARY "%sModel", name + strlen(packages[i]));
        return loaded_class(linker, model);
    }
    return loaded_class(linker, name);
}

/* A base that is not modelled counts as Object: the call of its constructor is refused. */
struct java_class *java_base(struct java_linker *linker, const struct java_class *type)
{
    struct java_class *root = java_find_class(linker, "java/lang/Object");
    struct java_class *base = java_find_class(linker, type->base);
    return type == root ? NULL : base ? base : root;
}

struct java_field *java_find_field(struct java_linker *linker, const char *owner, const char *name)
{
    for (struct java_class *type = java_find_class(linker, owner); type;
         type = java_base(linker, type)) {
        for (size_t i = 0; i < type->field_count; i++)
            if (strcmp(type->fields[i].name, name) == 0)
                return &type->fields[i];
        for (size_t i = 0; i < type->interface_count; i++) {
            struct java_field *constant = java_find_field(linker, type->interfaces[i], name);
            if (constant && (constant->access & ACC_STATIC))
                return constant;
        }
    }
    return NULL;
}

/* A bridge that differs only in its result, or in being public, would call its own selector. */
struct java_method *java_own_method(const struct java_class *type, const char *selector)
{
    struct java_method *found = NULL;
    for (size_t i = 0; i < type->method_count; i++)
        if (strcmp(type->methods[i].selector, selector) == 0 &&
            (!found || (found->access & ACC_BRIDGE)))
            found = &type->methods[i];
    return found;
}

static bool implements(struct java_linker *linker, const struct java_class *type,
                       const struct java_class *interface)
{
    for (size_t i = 0; type && i < type->interface_count; i++)
        if (implements(linker, java_find_class(linker, type->interfaces[i]), interface))
            return true;
    return type == interface;
}

static void find_default(struct java_linker *linker, const struct java_class *type,
                         const char *selector, struct java_method **best)
{
    for (size_t i = 0; i < type->interface_count; i++) {
        const struct java_class *interface = java_find_class(linker, type->interfaces[i]);
        if (!interface)
            continue;
        struct java_method *method = java_own_method(interface, selector);
        if (method && method->code && !(method->access & (ACC_STATIC | ACC_PRIVATE)) &&
            (!*best || implements(linker, interface, (*best)->owner)))
            *best = method;
        find_default(linker, interface, selector, best);
    }
}

struct java_method *java_find_method(struct java_linker *linker, const struct java_class *type,
                                     const char *selector)
{
    struct java_method *method = NULL;
    for (const struct java_class *at = type; at && !method; at = java_base(linker, at))
        method = java_own_method(at, selector);
    if (method)
        return method;
    for (const struct java_class *at = type; at; at = java_base(linker, at))
        find_default(linker, at, selector, &method);
    return method;
}

const char *java_field_name(struct java_linker *linker, const struct java_field *field)
{
    const struct java_class *base = java_base(linker, field->owner);
    if (!base) /* the screen calls the parts of an object's monitor by these names */
        return strcmp(field->name, "monitor") == 0 ? "this" : "this.wait";
    const struct java_field *hidden = java_find_field(linker, base->name, field->name);
    if (!hidden || !java_base(linker, hidden->owner))
        return field->name;
    return java_pool_text(&linker->pool, "%s.%s", java_short_name(linker, field->owner->name),
                          field->name);
}

int java_class_number(struct java_linker *linker, struct java_class *type)
{
    if (type->number)
        return type->number - 1;
    struct java_class *base = java_base(linker, type);
    if (base)
        java_class_number(linker, base);
    for (size_t i = 0; i < type->interface_count; i++) {
        struct java_class *interface = java_find_class(linker, type->interfaces[i]);
        if (interface && (interface->access & ACC_INTERFACE))
            java_class_number(linker, interface);
    }
    java_list_add(&linker->classes, type);
    type->number = (int)linker->classes.count;
    return type->number - 1;
}

static int number_in(struct java_list *list, void *item, int *number)
{
    if (!*number) {
        java_list_add(list, item);
        *number = (int)list->count;
    }
    return *number - 1;
}

int java_function_number(struct java_linker *linker, struct java_method *method)
{
    return number_in(&linker->functions, method, &method->function);
}

int java_global_number(struct java_linker *linker, struct java_field *field)
{
    return number_in(&linker->globals, field, &field->global);
}

void java_use_selector(struct java_linker *linker, const char *selector)
{
    for (size_t i = 0; i < linker->selectors.count; i++)
        if (strcmp(linker->selectors.items[i], selector) == 0)
            return;
    java_list_add(&linker->selectors, java_pool_text(&linker->pool, "%s", selector));
}
