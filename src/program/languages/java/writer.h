/* Writes functions in the common form. The JVM's stack and locals carry over slot for slot: the
 * second slot of a long or a double holds `none`. Booleans are ints, and strings are texts. */
#ifndef PROGRAM_LANGUAGES_JAVA_WRITER_H
#define PROGRAM_LANGUAGES_JAVA_WRITER_H

#include <stdio.h>

#include "program/languages/java/linker.h"
#include "program/languages/java/opcodes.h"

struct java_writer {
    struct java_linker *linker;
    FILE *out;
    struct java_method *method;
    int line;
    bool after_array_literal; /* the top of the stack is an array that has just been filled */
    bool in_catch;            /* only an exception leads here */
    bool *jumped_to;          /* by offset, from code that is not in a catch */
    size_t labels;            /* the next that is free; an instruction's label is its offset */
    const char *array; /* what to call an element: after the only array that this line has named */
};

/* Write instructions that have semicolons between them. "+add" is a native of two operands and
 * "-neg" of one; "@name" calls that method of the library's class Support. */
void java_emit(struct java_writer *writer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

void java_emit_text(struct java_writer *writer, const char *text);

/* The file is refused; or, in code that seldom runs, a run that gets here. */
void java_emit_refusal(struct java_writer *writer, const char *what);

/* These act as the JVM's instructions do. */
void java_emit_new(struct java_writer *writer, const char *name);
void java_emit_invoke(struct java_writer *writer, enum java_opcode op, struct java_reference call);
void java_emit_lambda(struct java_writer *writer, unsigned call_site);

/* Initialize the class, unless that has begun. */
void java_emit_initialize(struct java_writer *writer, struct java_class *type);

/* Start a function, whose first `parameters` locals are passed. */
void java_write_heading(struct java_writer *writer, const char *name, int parameters, int locals,
                        bool library);

/* Each writes the whole of writer->method. */
void java_write_bytecode(struct java_writer *writer);
void java_write_lambda(struct java_writer *writer);

#endif
