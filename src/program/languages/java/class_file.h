/* A class file that javac has just written, as in chapter 4 of the JVM's specification. */
#ifndef PROGRAM_LANGUAGES_JAVA_CLASS_FILE_H
#define PROGRAM_LANGUAGES_JAVA_CLASS_FILE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    ACC_PUBLIC = 0x1,
    ACC_PRIVATE = 0x2,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_SYNCHRONIZED = 0x20,
    ACC_VOLATILE = 0x40,
    ACC_BRIDGE = 0x40,
    ACC_NATIVE = 0x100,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_SYNTHETIC = 0x1000,
};

enum constant_tag {
    CONSTANT_UTF8 = 1,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT,
    CONSTANT_LONG,
    CONSTANT_DOUBLE,
    CONSTANT_CLASS,
    CONSTANT_STRING,
    CONSTANT_METHOD_HANDLE = 15,
    CONSTANT_METHOD_TYPE,
};

struct java_constant {
    enum constant_tag tag;
    unsigned first, second;
    int64_t integer;
    double real;
    const char *text;
};

/* A field or a method, as an instruction names it. */
struct java_reference {
    const char *owner, *name, *type;
};

struct java_field {
    const char *name, *type;
    unsigned access;
    struct java_class *owner;

    int global;        /* its number in the form, plus one; 0 until it is used */
    int writes;        /* instructions that set it */
    bool written_late; /* one of them is outside its class's initializers */
    bool locked;       /* a synchronized statement names it */
    int request;       /* the permits that calls on it wait for: see SemaphoreModel */
};

struct java_handler {
    size_t from, to, target;
    const char *type; /* NULL for any */
};

struct java_method {
    const char *name, *type;
    unsigned access;
    struct java_class *owner;
    const uint8_t *code; /* NULL if it has none */
    size_t length, handler_count;
    int locals;
    struct java_handler *handlers;
    int *lines; /* by offset in the code; 0 where the line is the same as before */

    const char *selector;
    int function; /* its number in the form, plus one; 0 until it is used */
    const struct java_lambda *lambda;
};

struct java_class {
    const char *name, *base; /* such as java/lang/Object */
    unsigned access;
    const char **interfaces;
    struct java_constant *constants;
    struct java_field *fields;
    struct java_method *methods;
    const uint8_t **bootstraps;
    size_t interface_count, constant_count, field_count, method_count;

    bool library, instantiated;
    bool locked;                    /* it synchronizes on `this` */
    bool uses_outer;                /* some code reads its outer instance */
    int number;                     /* in the form, plus one; 0 until it is used */
    struct java_field literal;      /* holds the value of NAME.class */
    struct java_method initializer; /* runs <clinit> the first time that it is called */
};

/* Memory that is freed all at once. */
struct java_pool {
    void **blocks;
    size_t count, capacity;
};

void *java_pool_keep(struct java_pool *pool, void *block);
void *java_pool_new(struct java_pool *pool, size_t count, size_t size);
char *java_pool_text(struct java_pool *pool, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void java_pool_free(struct java_pool *pool);

static inline unsigned java_u16(const uint8_t *at)
{
    return (unsigned)at[0] << 8 | at[1];
}

static inline int32_t java_i32(const uint8_t *at)
{
    return (int32_t)(java_u16(at) << 16 | java_u16(at + 2));
}

/* The result points into `bytes`. */
struct java_class *java_class_read(struct java_pool *pool, const uint8_t *bytes);

/* The text of a class, string or method type in the constant pool. */
const char *java_constant_text(const struct java_class *type, unsigned index);

struct java_reference java_constant_reference(const struct java_class *type, unsigned index);

size_t java_instruction_length(const uint8_t *code, size_t at);

/* The end of the type that starts at `type` in a descriptor. */
const char *java_type_end(const char *type);

/* A long or a double takes two slots, on the stack and among the locals. */
static inline int java_type_slots(const char *type)
{
    return *type == 'V' ? 0 : 1 + (*type == 'J' || *type == 'D');
}

static inline bool java_is_object(const char *type)
{
    return *type == 'L' || *type == '[';
}

int java_parameter_slots(const char *method_type);
const char *java_result_type(const char *method_type);

#endif
