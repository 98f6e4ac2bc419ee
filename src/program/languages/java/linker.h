/* Resolves the names in class files, and numbers what is used for the form.
 *
 * A class of the JDK stands for its model: java.util.concurrent.Phaser for PhaserModel in library/.
 * Methods are matched by selector, such as "acquire(int)". Only what the solution can reach gets a
 * number, so nothing is asked of `main`. */
#ifndef PROGRAM_LANGUAGES_JAVA_LINKER_H
#define PROGRAM_LANGUAGES_JAVA_LINKER_H

#include "program/languages/java/class_file.h"

#define JAVA_LIBRARY "h2oviz/library/"

struct java_list {
    void **items;
    size_t count, capacity;
};

/* A place where the user's code needs what may not be modelled. */
struct java_need {
    const char *name;     /* as it is told */
    const char *selector; /* it is modelled if some class has this method; NULL if it is not */
    int line;
};

struct java_linker {
    struct java_pool pool;
    const char *source;
    struct java_list loaded;                      /* of classes */
    struct java_list classes, functions, globals; /* in order of their numbers */
    struct java_list selectors;                   /* of every virtual call */
    struct java_list needs;

    /* What usage.c finds in the user's code. */
    bool locks_anything; /* it synchronizes on something that is not a field, a class or `this` */
    bool locks_classes;
    struct java_list locked_texts;
    bool compares_objects; /* it may tell two objects apart that have the same contents */
    bool signals_one;      /* it calls signal() of a Condition */
    bool asks_fairness;    /* it passes a constructor of the library's a choice of fairness */
    bool watches_barriers; /* it counts those who wait at one or at a latch, or may give up */
    int request;           /* of the calls on semaphores that are not named by a field */
};

void java_list_add(struct java_list *list, void *item);
void java_linker_add(struct java_linker *linker, struct java_class *type);
void java_linker_free(struct java_linker *linker);

/* As the user would write it: no package, and no outer class. */
const char *java_short_name(struct java_linker *linker, const char *name);

const char *java_selector(struct java_linker *linker, const char *name, const char *type);

/* These four return NULL for what is not modelled. */
struct java_class *java_find_class(struct java_linker *linker, const char *name);
struct java_class *java_base(struct java_linker *linker, const struct java_class *type);
struct java_field *java_find_field(struct java_linker *linker, const char *owner, const char *name);
struct java_method *java_find_method(struct java_linker *linker, const struct java_class *type,
                                     const char *selector);

struct java_method *java_own_method(const struct java_class *type, const char *selector);

/* Unique among the fields of any instance that has it. */
const char *java_field_name(struct java_linker *linker, const struct java_field *field);

int java_class_number(struct java_linker *linker, struct java_class *type);
int java_function_number(struct java_linker *linker, struct java_method *method);
int java_global_number(struct java_linker *linker, struct java_field *field);
void java_use_selector(struct java_linker *linker, const char *selector);

/* Look through the user's code for what the library must know before it makes an object. */
void java_find_usage(struct java_linker *linker);

#endif
