#include "program/languages/interpreted.h"

#include "program/languages/interpreter.h"

enum { STACK_SIZE = 1 << 20 };

static struct value hook(enum hook hook)
{
    return value_indexed(VALUE_FUNCTION, interpreted.form->hooks[hook]);
}

static void init(struct water *water)
{
    struct world *world = interpreted.world = (struct world *)water;
    for (size_t i = 0; i < interpreted.form->globals.count; i++)
        world->globals[i] = value_initial(interpreted.form->globals.items[i].flags);
    object_store(NULL, &world->root, interpreter_run(hook(HOOK_SETUP), NULL));
    world->together = true;
    objects_collect();
}

static void join(struct water *water, struct atom *me)
{
    interpreter_run(hook(me->element == interpreted.elements[0] ? HOOK_HYDROGEN : HOOK_OXYGEN),
                    &((const struct world *)water)->root);
    objects_collect();
}

const struct program *interpreted_load(struct form *form, const struct language *language,
                                       const struct problem *problem)
{
    static struct program program;
    interpreted = (struct interpreted){
        .form = form,
        .elements = { molecule_element(&problem->molecule, "H"),
                      molecule_element(&problem->molecule, "O") },
        .constructor = form_text(form, "__init__"),
        .defines_races = language->defines_races,
    };
    program = (struct program){
        .size = sizeof(struct world) + form->globals.count * sizeof(struct value),
        .init = init,
        .join = join,
        .instrumented = true,
        .hides_pointers = true,
        .defines_races = language->defines_races,
        .stack_size = STACK_SIZE,
        .list_variables = interpreted_list_variables,
        .name_of = interpreted_name_of,
    };
    return &program;
}
