/* A method's bytecode, instruction by instruction. */
#include <inttypes.h>
#include <string.h>

#include "program/languages/java/outline.h"
#include "program/languages/java/writer.h"

#define ON_INTS(native) "+" native "; -int32"
#define ON_WIDE(native) "pop; roll 1; pop; +" native "; none"
#define COMPARE_WIDE "pop; roll 1; pop; pick 1; pick 1; +gt; roll 2; roll 2; +lt; +sub"

/* The instructions with no operands and one meaning. */
// NOLINTBEGIN(bugprone-suspicious-missing-comma): the macros join literals
static const char *const simple[UINT8_MAX + 1] = {
    [NOP] = "",
    [ACONST_NULL] = "none",
    [LCONST_0] = "int 0; none",
    [LCONST_1] = "int 1; none",
    [FCONST_0] = "real 0",
    [FCONST_1] = "real 1",
    [FCONST_2] = "real 2",
    [DCONST_0] = "real 0; none",
    [DCONST_1] = "real 1; none",
    [POP] = "pop",
    [POP2] = "pop; pop",
    [DUP] = "pick 0",
    [DUP_X1] = "roll 1; pick 1",
    [DUP_X2] = "roll 2; roll 2; pick 2",
    [DUP2] = "pick 1; pick 1",
    [DUP2_X1] = "roll 2; pick 2; pick 2",
    [DUP2_X2] = "roll 3; roll 3; pick 3; pick 3",
    [SWAP] = "roll 1",
    [IADD] = ON_INTS("add"),
    [ISUB] = ON_INTS("sub"),
    [IMUL] = ON_INTS("mul"),
    [IDIV] = ON_INTS("quot"),
    [IREM] = "+rem",
    [INEG] = "-neg; -int32",
    [ISHL] = "int 31; +and; " ON_INTS("shl"),
    [ISHR] = "int 31; +and; +shr",
    [IUSHR] = "roll 1; int 4294967295; +and; roll 1; int 31; +and; " ON_INTS("shr"),
    [IAND] = "+and",
    [IOR] = "+or",
    [IXOR] = "+xor",
    [LADD] = ON_WIDE("add"),
    [LSUB] = ON_WIDE("sub"),
    [LMUL] = ON_WIDE("mul"),
    [LDIV] = ON_WIDE("quot"),
    [LREM] = ON_WIDE("rem"),
    [LNEG] = "pop; -neg; none",
    [LSHL] = "roll 1; pop; int 63; +and; +shl; none",
    [LSHR] = "roll 1; pop; int 63; +and; +shr; none",
    [LAND] = ON_WIDE("and"),
    [LOR] = ON_WIDE("or"),
    [LXOR] = ON_WIDE("xor"),
    [DADD] = ON_WIDE("add"),
    [DSUB] = ON_WIDE("sub"),
    [DMUL] = ON_WIDE("mul"),
    [DDIV] = "@divisor; " ON_WIDE("div"),
    [DREM] = "@divisor; " ON_WIDE("rem"),
    [DNEG] = "pop; -neg; none",
    [I2L] = "none",
    [I2D] = "-to_real; none",
    [L2I] = "pop; -int32",
    [L2D] = "pop; -to_real; none",
    [F2D] = "none",
    [D2I] = "pop; -to_int; none; @saturated",
    [D2L] = "pop; -to_int; none",
    [I2B] = "int 255; +and; int 128; +xor; int 128; +sub",
    [I2C] = "int 65535; +and",
    [I2S] = "int 65535; +and; int 32768; +xor; int 32768; +sub",
    [LCMP] = COMPARE_WIDE,
    [DCMPL] = COMPARE_WIDE,
    [DCMPG] = COMPARE_WIDE,
    [ANEWARRAY] = "none; @newArray",
    [NEWARRAY] = "int 0; @newArray",
    [ARRAYLENGTH] = "get cells; -length",
    [ATHROW] = "throw",
    [MONITORENTER] = "@enter",
    [MONITOREXIT] = "@exit",
};
// NOLINTEND(bugprone-suspicious-missing-comma)

/* `type` is an instruction's place in its family. */
static bool is_wide(unsigned type)
{
    return type == 1 || type == 3;
}

static void emit_local(struct java_writer *writer, bool stores, unsigned type, unsigned local)
{
    if (stores)
        java_emit(writer, "%s; store %u", is_wide(type) ? "pop" : "", local);
    else
        java_emit(writer, "load %u; %s", local, is_wide(type) ? "none" : "");
}

/* Each element is a cell, and so has steps and races of its own. */
static void emit_element(struct java_writer *writer, bool stores, unsigned type)
{
    const char *name = writer->array && *writer->array ? writer->array : "array";
    if (stores)
        java_emit(writer, "%s; roll 2; roll 2; @cell; roll 1; set_cell %s[]",
                  is_wide(type) ? "pop" : "", name);
    else if (*name == '$') /* javac's table for a switch on an enum */
        java_emit(writer, "@element");
    else
        java_emit(writer, "@cell; get_cell %s[]; %s", name, is_wide(type) ? "none" : "");
}

static void emit_class_literal(struct java_writer *writer, struct java_class *type)
{
    if (type)
        java_emit(writer, "get_global %d", java_global_number(writer->linker, &type->literal));
    else
        java_emit_refusal(writer, "a class of the JDK as an object");
}

static void emit_constant(struct java_writer *writer, unsigned index)
{
    const struct java_class *owner = writer->method->owner;
    const struct java_constant *constant = &owner->constants[index];
    if (constant->tag == CONSTANT_STRING)
        java_emit_text(writer, java_constant_text(owner, index));
    else if (constant->tag == CONSTANT_CLASS)
        emit_class_literal(writer,
                           java_find_class(writer->linker, java_constant_text(owner, index)));
    else if (constant->tag == CONSTANT_INTEGER || constant->tag == CONSTANT_LONG)
        java_emit(writer, "int %" PRId64, constant->integer);
    else
        java_emit(writer, "real %a", constant->real);
    if (constant->tag == CONSTANT_LONG || constant->tag == CONSTANT_DOUBLE)
        java_emit(writer, "none");
}

static void emit_field(struct java_writer *writer, enum java_opcode op, struct java_reference named)
{
    struct java_linker *linker = writer->linker;
    struct java_field *field = java_find_field(linker, named.owner, named.name);
    if (!field) {
        java_emit_refusal(writer, java_pool_text(&linker->pool, "%s.%s",
                                                 java_short_name(linker, named.owner), named.name));
        return;
    }
    const bool stores = op == PUTSTATIC || op == PUTFIELD, wide = java_type_slots(named.type) == 2;
    if (stores && field->request)
        java_emit(writer, "int %d; @withRequest", field->request);
    if (stores)
        java_emit(writer, "%s; %s", wide ? "pop" : "", field->locked ? "@withMonitor" : "");
    if (field->access & ACC_STATIC) {
        java_emit_initialize(writer, field->owner);
        java_emit(writer, "%s_global %d", stores ? "set" : "get",
                  java_global_number(linker, field));
    } else {
        java_emit(writer, "%s %s", stores ? "set" : "get", java_field_name(linker, field));
    }
    if (!stores && wide)
        java_emit(writer, "none");
    if (!stores && *named.type == '[')
        writer->array = !writer->array || writer->array == field->name ? field->name : "";
}

/* The models lack the JDK's interfaces and abstract classes, so a cast to one is taken on trust. */
static void emit_type_test(struct java_writer *writer, enum java_opcode op, const char *name)
{
    struct java_class *type = java_find_class(writer->linker, name);
    const bool known = type && *name != '[' && !(type->library && (type->access & ACC_ABSTRACT));
    if (known && op == INSTANCEOF)
        java_emit(writer, "class %d; +instance_of; -to_int",
                  java_class_number(writer->linker, type));
    else if (op == INSTANCEOF)
        java_emit_refusal(writer, java_pool_text(&writer->linker->pool, "instanceof %s",
                                                 java_short_name(writer->linker, name)));
    else if (known && !writer->method->owner->library)
        java_emit(writer, "class %d; @cast", java_class_number(writer->linker, type));
}

static ptrdiff_t jump_to(struct java_writer *writer, ptrdiff_t target)
{
    writer->jumped_to[target] |= !writer->in_catch;
    return target;
}

static void emit_branch(struct java_writer *writer, unsigned op, ptrdiff_t target)
{
    static const char *const tests[] = { "eq", "ne", "lt", "ge", "gt", "le" };
    jump_to(writer, target);
    if (op == GOTO || op == GOTO_W)
        java_emit(writer, "jump %td", target);
    else if (op == IFNULL || op == IFNONNULL)
        java_emit(writer, "none; +same; %s %td", op == IFNULL ? "if" : "unless", target);
    else if (op >= IF_ACMPEQ)
        java_emit(writer, "%s; %s %td", writer->method->owner->library ? "+same" : "@identical",
                  op == IF_ACMPEQ ? "if" : "unless", target);
    else
        java_emit(writer, "%s; +%s; if %td", op < IF_ICMPEQ ? "int 0" : "", tests[(op - IFEQ) % 6],
                  target);
}

static void emit_switch(struct java_writer *writer, size_t at)
{
    const uint8_t *code = writer->method->code, *table = code + ((at + 4) & ~(size_t)3);
    const bool dense = code[at] == TABLESWITCH;
    const int32_t first = java_i32(table + 4);
    const int32_t count = dense ? java_i32(table + 8) - first + 1 : first;
    for (ptrdiff_t i = 0; i < count; i++) {
        const size_t next = writer->labels++;
        java_emit(writer, "pick 0; int %td; +eq; unless %zu; pop; jump %td; label %zu",
                  dense ? first + i : java_i32(table + 8 + 8 * i), next,
                  jump_to(writer, (ptrdiff_t)at + java_i32(table + 12 + (dense ? 4 : 8) * i)),
                  next);
    }
    java_emit(writer, "pop; jump %td", jump_to(writer, (ptrdiff_t)at + java_i32(table)));
}

/* Enter or exit the monitor of a synchronized method. */
static void emit_monitor(struct java_writer *writer, const char *action)
{
    if (!(writer->method->access & ACC_SYNCHRONIZED))
        return;
    if (writer->method->access & ACC_STATIC)
        emit_class_literal(writer, writer->method->owner);
    else
        java_emit(writer, "load 0");
    java_emit(writer, "@%s", action);
}

/* False if the instruction is not about a local or an element. */
static bool emit_variable(struct java_writer *writer, const uint8_t *code)
{
    const bool wide = *code == WIDE;
    const unsigned op = code[wide];
    const bool stores = op >= ISTORE;
    const unsigned load = stores ? op - (ISTORE - ILOAD) : op;
    if (op != IINC && (op < ILOAD || op > SASTORE))
        return false;
    const unsigned local = wide ? java_u16(code + 2) : code[1];
    if (op == IINC)
        java_emit(writer, "load %u; int %d; +add; -int32; store %u", local,
                  wide ? (int16_t)java_u16(code + 4) : (int8_t)code[2], local);
    else if (load <= ALOAD)
        emit_local(writer, stores, load - ILOAD, local);
    else if (load < IALOAD)
        emit_local(writer, stores, (load - ILOAD_0) / 4, (load - ILOAD_0) % 4);
    else
        emit_element(writer, stores, load - IALOAD);
    return true;
}

/* An instruction whose operand is in the constant pool. */
static void emit_linked(struct java_writer *writer, enum java_opcode op, unsigned index)
{
    const struct java_class *owner = writer->method->owner;
    if (op <= LDC2_W)
        emit_constant(writer, index);
    else if (op <= PUTFIELD)
        emit_field(writer, op, java_constant_reference(owner, index));
    else if (op <= INVOKEINTERFACE)
        java_emit_invoke(writer, op, java_constant_reference(owner, index));
    else if (op == INVOKEDYNAMIC)
        java_emit_lambda(writer, index);
    else if (op == NEW)
        java_emit_new(writer, java_constant_text(owner, index));
    else
        emit_type_test(writer, op, java_constant_text(owner, index));
}

static void emit_instruction(struct java_writer *writer, size_t at)
{
    const uint8_t *code = writer->method->code + at;
    const unsigned op = *code;
    if (emit_variable(writer, code))
        return;
    if (simple[op]) {
        java_emit(writer, "%s", simple[op]);
    } else if (op <= ICONST_5) {
        java_emit(writer, "int %d", (int)op - ICONST_0);
    } else if (op <= SIPUSH) {
        java_emit(writer, "int %d", op == BIPUSH ? (int8_t)code[1] : (int16_t)java_u16(code + 1));
    } else if (op <= LDC2_W || (op >= GETSTATIC && op <= INSTANCEOF)) {
        emit_linked(writer, op, op == LDC ? code[1] : java_u16(code + 1));
    } else if (op < IFEQ) {
        java_emit_refusal(writer, op == LUSHR ? ">>> on a long" : "arithmetic on a float");
    } else if (op == MULTIANEWARRAY) {
        java_emit_refusal(writer, "an array of several dimensions");
    } else if (op == TABLESWITCH || op == LOOKUPSWITCH) {
        emit_switch(writer, at);
    } else if (op >= IRETURN && op <= RETURN) {
        emit_monitor(writer, "exit");
        java_emit(writer, "%s; return", op == RETURN ? "none" : is_wide(op - IRETURN) ? "pop" : "");
    } else {
        emit_branch(writer, op,
                    (ptrdiff_t)at +
                        (op == GOTO_W ? java_i32(code + 1) : (int16_t)java_u16(code + 1)));
    }
}

/* The form's handlers have no types. So each stretch of code with the same catch clauses gets one
 * handler, which tries those clauses in order. */
static void write_handler(struct java_writer *writer, size_t from, size_t to)
{
    const struct java_method *method = writer->method;
    bool begun = false;
    for (size_t i = 0; i < method->handler_count; i++) {
        const struct java_handler *clause = &method->handlers[i];
        struct java_class *type =
            java_find_class(writer->linker, clause->type ? clause->type : "java/lang/Throwable");
        if (from < clause->from || from >= clause->to || !type)
            continue;
        if (!begun) {
            const size_t label = writer->labels++;
            fprintf(writer->out, "handler %zu %zu %zu\nlabel %zu\n", from, to, label, label);
        }
        begun = true;
        java_emit(writer, "pick 0; class %d; +instance_of; if %zu",
                  java_class_number(writer->linker, type), clause->target);
    }
    if (begun)
        java_emit(writer, "throw");
}

static void write_handlers(struct java_writer *writer)
{
    const struct java_method *method = writer->method;
    for (size_t from = 0, to; from < method->length; from = to) {
        to = method->length;
        for (size_t i = 0; i < 2 * method->handler_count; i++) {
            const size_t edge = i % 2 ? method->handlers[i / 2].to : method->handlers[i / 2].from;
            to = edge > from && edge < to ? edge : to;
        }
        write_handler(writer, from, to);
    }
    if (method->access & ACC_SYNCHRONIZED) {
        const size_t end = writer->labels++;
        fprintf(writer->out, "handler 0 %zu %zu\nlabel %zu\n", end, end, end);
        emit_monitor(writer, "exit");
        java_emit(writer, "throw");
    }
}

void java_write_bytecode(struct java_writer *writer)
{
    const struct java_method *method = writer->method;
    const bool library = method->owner->library;
    java_write_heading(writer, method->name,
                       java_parameter_slots(method->type) + !(method->access & ACC_STATIC),
                       method->locals, library);
    writer->labels = method->length + 1;
    writer->line = library ? 0 : method->lines[0];
    writer->jumped_to = java_pool_new(&writer->linker->pool, method->length, sizeof(bool));
    if (!library && (method->access & ACC_SYNCHRONIZED))
        writer->line = java_synchronized_above(writer->linker->source, writer->line);
    emit_monitor(writer, "enter");
    for (size_t at = 0; at < method->length; at += java_instruction_length(method->code, at)) {
        if (method->lines[at] && !library) {
            writer->line = method->lines[at];
            writer->array = NULL;
        }
        for (size_t i = 0; i < method->handler_count; i++)
            writer->in_catch |= method->handlers[i].target == at;
        writer->in_catch &= !writer->jumped_to[at];
        java_emit(writer, "label %zu", at);
        emit_instruction(writer, at);
        writer->after_array_literal = method->code[at] == AASTORE;
    }
    java_emit(writer, "label %zu", method->length);
    write_handlers(writer);
}
