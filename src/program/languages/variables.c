/* The shared state by the user's own names: a walk from the object and the globals. */
#include <string.h>

#include "base/text.h"
#include "program/api/parts.h"
#include "program/languages/interpreted.h"
#include "program/languages/interpreter.h"

enum { DEEPEST = 5, MOST_ITEMS = 8, MOST_VISITS = 4096 };

struct walk {
    struct parts *parts; /* to list them; or else: */
    const void *wanted;
    struct variable_name found;
    bool counters; /* are listed, and not primitives */
    int limit;     /* only what is this deep is met, so the shortest name comes first */
    int visits;
};

struct path {
    struct variable_name name;
    int depth;
    bool hidden;
};

/* The library's names begin with $, so that a user's code cannot mean them. */
static struct path path_to(struct path path, const char *format, const char *name, unsigned flags)
{
    name += strspn(name, "$");
    if (*path.name.text && (strcmp(name, "this") == 0 || text_starts_with(name, "this."))) {
        name += strlen("this"); /* of a Java monitor that the path already names */
        format = "%s";
    }
    text_append(path.name.text, sizeof path.name.text, *path.name.text ? format : "%s", name);
    path.depth++;
    path.hidden |= (flags & FLAG_HIDDEN) != 0;
    return path;
}

static void meet(struct walk *walk, const void *address, enum part_role role,
                 const struct path *path)
{
    struct parts *parts = walk->parts;
    if (address == walk->wanted && !*walk->found.text)
        walk->found = path->name;
    if (!parts || path->hidden || role_is_counter(role) != walk->counters ||
        parts->count == MAX_PARTS || parts_find(parts, address) != NO_PART)
        return;
    struct part *part = &parts->items[parts->count++];
    *part = (struct part){ address, role, NO_ELEMENT, .initial = role == PART_LOCK };
    text_append(part->name, sizeof part->name, "%s", path->name.text);
}

static void visit(struct walk *walk, const struct value *place, struct path path, unsigned flags);

static void visit_vector(struct walk *walk, struct object *vector, struct path path)
{
    struct path length = path;
    length.hidden |= vector->count > 0; /* a table, and no queue */
    meet(walk, &vector->count, PART_QUEUE, &length);
    for (uint32_t i = 0; i < vector->count && i < MOST_ITEMS; i++) {
        char index[12];
        snprintf(index, sizeof index, "%u", i);
        visit(walk, &vector_items(vector)[i], path_to(path, "[%s]", index, 0), 0);
    }
}

/* A dictionary's values are called after its keys. */
static bool visit_table(struct walk *walk, const struct object *instance, struct path path)
{
    const struct class_member *member =
        form_member(class_of(instance), form_text(interpreted.form, "$keys"));
    if (!member || !value_has_shape(instance->values[member->field], SHAPE_VECTOR))
        return false;
    struct object *values = instance->values[0].object;
    const struct value *keys = vector_items(instance->values[member->field].object);
    meet(walk, &values->count, PART_QUEUE, &(struct path){ path.name, .hidden = true });
    for (uint32_t i = 0; i < values->count && i < MOST_ITEMS; i++) {
        char key[32];
        snprintf(key, sizeof key, "%lld", keys[i].kind == VALUE_INT ? keys[i].integer : 0LL);
        visit(walk, &vector_items(values)[i],
              path_to(path, "[%s]", keys[i].kind == VALUE_TEXT ? text_numbered(keys[i].index) : key,
                      0),
              0);
    }
    return true;
}

/* A library object stands for its first field that holds an object, or that is called `value`. */
static void visit_instance(struct walk *walk, const struct object *instance, struct path path)
{
    const struct form_class *type = class_of(instance);
    bool stands_for = type->flags & FLAG_LIBRARY;
    if (stands_for && visit_table(walk, instance, path))
        return;
    for (size_t i = 0; i < instance->count; i++) {
        const struct declaration field = type->fields.items[i];
        const char *name = text_numbered(field.name);
        const struct value *value = &instance->values[i];
        const bool object = value->kind == VALUE_OBJECT;
        const bool internal = (type->flags & FLAG_LIBRARY) || *name == '$';
        struct path inner = path_to(path, ".%s", name, field.flags);
        if (stands_for && (object || strcmp(name + (*name == '$'), "value") == 0)) {
            stands_for = false;
            inner.name = path.name;
            inner.depth -= object && value->object->shape != SHAPE_INSTANCE;
        } else {
            inner.hidden |= internal && !object;
        }
        visit(walk, value, inner, field.flags);
    }
}

static void visit(struct walk *walk, const struct value *place, struct path path, unsigned flags)
{
    static const enum part_role roles[] = { [SHAPE_SEMAPHORE] = PART_SEMAPHORE,
                                            [SHAPE_MUTEX] = PART_LOCK,
                                            [SHAPE_CONDITION] = PART_CONDITION,
                                            [SHAPE_BARRIER] = PART_BARRIER };
    if (path.depth > walk->limit || ++walk->visits > MOST_VISITS)
        return;
    struct path number = path;
    number.hidden |=
        (place->kind != VALUE_INT && place->kind != VALUE_BOOL) || (flags & FLAG_FINAL);
    meet(walk, place, PART_COUNTER, &number);
    if (place->kind != VALUE_OBJECT)
        return;
    struct object *object = place->object;
    if (object->shape == SHAPE_INSTANCE)
        visit_instance(walk, object, path);
    else if (object->shape == SHAPE_VECTOR)
        visit_vector(walk, object, path);
    else if (object->shape >= SHAPE_SEMAPHORE)
        meet(walk, object->values, roles[object->shape], &path);
}

static void visit_all(struct walk *walk, const struct world *world)
{
    const struct path start = { .depth = 0 };
    for (walk->limit = 1; walk->limit <= DEEPEST && !*walk->found.text; walk->limit++) {
        walk->visits = 0;
        visit(walk, &world->root, start, FLAG_FINAL);
        for (size_t i = 0; i < interpreted.form->globals.count; i++) {
            const struct declaration global = interpreted.form->globals.items[i];
            visit(walk, &world->globals[i],
                  path_to(start, "%s", text_numbered(global.name), global.flags), global.flags);
        }
    }
}

void interpreted_list_variables(const struct water *water, struct parts *parts)
{
    struct walk walk = { .parts = parts };
    visit_all(&walk, (const struct world *)water);
    walk.counters = true;
    visit_all(&walk, (const struct world *)water);
}

struct variable_name interpreted_name_of(const struct water *water, const struct name_query *query)
{
    struct walk walk = { .wanted = query->address };
    visit_all(&walk, (const struct world *)water);
    return *walk.found.text ? walk.found : (struct variable_name){ "a field" };
}
