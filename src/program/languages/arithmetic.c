/* The natives that compute and compare. A boolean counts as a number. */
#include <math.h>
#include <string.h>

#include "program/languages/natives.h"

enum { LONGEST_TEXT = 1024 };

enum operator_kind {
    ADD,
    SUB,
    MUL,
    DIV,
    FLOORDIV,
    MOD,
    QUOT,
    REM,
    AND,
    OR,
    XOR,
    SHL,
    SHR,
    LT,
    LE,
    GT,
    GE,
    EQ,
    NE
};

enum conversion { NEGATE, INT32, TO_INT, TO_REAL };

static bool is_whole(struct value value)
{
    return value.kind == VALUE_INT || value.kind == VALUE_BOOL;
}

static bool is_number(struct value value)
{
    return is_whole(value) || value.kind == VALUE_REAL;
}

static double real_of(struct value value)
{
    return value.kind == VALUE_REAL ? value.real : (double)value.integer;
}

static struct value value_of_real(double real)
{
    return (struct value){ .real = real, .kind = VALUE_REAL };
}

static struct value compared(enum operator_kind operation, bool less, bool equal, bool greater)
{
    const bool results[] = { less, less || equal, greater, greater || equal, equal, !equal };
    return value_of(VALUE_BOOL, results[operation - LT]);
}

/* False if it does not fit. `b` is no zero divisor. */
static bool compute_whole(enum operator_kind operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case ADD:
        return !__builtin_add_overflow(a, b, result);
    case SUB:
        return !__builtin_sub_overflow(a, b, result);
    case MUL:
        return !__builtin_mul_overflow(a, b, result);
    case AND:
    case OR:
    case XOR:
        *result = operation == AND ? a & b : operation == OR ? a | b : a ^ b;
        return true;
    case SHL:
        return b >= 0 && b < 63 && !__builtin_mul_overflow(a, INT64_C(1) << b, result);
    case SHR:
        *result = a >> ((uint64_t)b < 63 ? b : 63);
        return b >= 0;
    default:
        break;
    }
    if (a == INT64_MIN && b == -1)
        return false;
    const bool rounds =
        (operation == FLOORDIV || operation == MOD) && a % b != 0 && (a < 0) != (b < 0);
    *result = operation == FLOORDIV || operation == QUOT ? a / b - rounds : a % b + rounds * b;
    return true;
}

static struct value compute_real(const struct interpreter *self, enum operator_kind operation,
                                 double a, double b)
{
    switch (operation) {
    case ADD:
        return value_of_real(a + b);
    case SUB:
        return value_of_real(a - b);
    case MUL:
        return value_of_real(a * b);
    case DIV:
        return value_of_real(a / b);
    case REM:
        return value_of_real(fmod(a, b));
    case FLOORDIV:
    case MOD: {
        const double rest = fmod(a, b) + (fmod(a, b) != 0 && (a < 0) != (b < 0) ? b : 0);
        return value_of_real(operation == MOD ? rest : round((a - rest) / b));
    }
    default:
        refuse(self, "uses a float as a whole number");
    }
}

static void compute(struct interpreter *self, enum operator_kind operation, struct value a,
                    struct value b)
{
    const bool whole = is_whole(a) && is_whole(b);
    const double x = real_of(a), y = real_of(b);
    int64_t result = 0;
    if (operation >= LT && whole) {
        finish(self, compared(operation, a.integer < b.integer, a.integer == b.integer,
                              b.integer < a.integer));
    } else if (operation >= LT) {
        finish(self, compared(operation, x < y, x == y, y < x));
    } else if (operation >= DIV && operation <= REM && y == 0) {
        throw_error(self, "zero", "division by zero");
    } else if (!whole || operation == DIV) {
        finish(self, compute_real(self, operation, x, y));
    } else if (compute_whole(operation, a.integer, b.integer, &result)) {
        const bool logical = operation >= AND && operation <= XOR && a.kind == b.kind;
        finish(self, value_of(logical ? a.kind : VALUE_INT, result));
    } else {
        refuse(self, "needs a number of more than 64 bits");
    }
}

static struct value on_texts(const struct interpreter *self, enum operator_kind operation,
                             const char *a, const char *b)
{
    if (operation != ADD)
        return compared(operation, strcmp(a, b) < 0, strcmp(a, b) == 0, strcmp(a, b) > 0);
    char joined[LONGEST_TEXT];
    if (snprintf(joined, sizeof joined, "%s%s", a, b) >= LONGEST_TEXT)
        refuse(self, "builds a text of %d bytes or more", LONGEST_TEXT);
    return value_of_text(joined);
}

static bool are_same(struct value a, struct value b)
{
    return a.kind == b.kind && a.index == b.index && a.integer == b.integer;
}

static void binary(struct interpreter *self, const struct value *arguments, int variant)
{
    const enum operator_kind operation = (enum operator_kind)variant;
    const struct value a = arguments[0], b = arguments[1];
    const bool instances = a.kind == VALUE_OBJECT || b.kind == VALUE_OBJECT;
    const bool hooked = interpreted.form->hooks[HOOK_OPERATOR] != ABSENT;
    const struct value passed[] = { value_indexed(VALUE_TEXT, instruction_of(self->frame)->name), a,
                                    b };
    if (is_number(a) && is_number(b))
        compute(self, operation, a, b);
    else if (a.kind == VALUE_OPAQUE || b.kind == VALUE_OPAQUE)
        finish(self, value_of(VALUE_OPAQUE, 0));
    else if (a.kind == VALUE_TEXT && b.kind == VALUE_TEXT && (operation == ADD || operation >= LT))
        finish(self, on_texts(self, operation, text_numbered(a.index), text_numbered(b.index)));
    else if (operation >= EQ && !(instances && hooked))
        finish(self, compared(operation, false, are_same(a, b), false));
    else if (hooked)
        call_hook(self, HOOK_OPERATOR, (struct arguments_given){ passed, .count = 3 }, 2,
                  RETURN_PUSHES);
    else
        throw_error(self, a.kind == VALUE_NONE || b.kind == VALUE_NONE ? "attribute" : "type",
                    "cannot compute with '%s' and '%s'", value_type_name(a), value_type_name(b));
}

static void same(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    const struct value a = arguments[0], b = arguments[1];
    const bool unknown = (a.kind == VALUE_OPAQUE && b.kind != VALUE_NONE) ||
                         (b.kind == VALUE_OPAQUE && a.kind != VALUE_NONE);
    finish(self, unknown ? value_of(VALUE_OPAQUE, 0) : value_of(VALUE_BOOL, are_same(a, b)));
}

static void negate_truth(struct interpreter *self, const struct value *arguments, int unused)
{
    (void)unused;
    finish(self, arguments->kind == VALUE_OPAQUE
                     ? *arguments
                     : value_of(VALUE_BOOL, !value_is_true(self, *arguments)));
}

static void convert(struct interpreter *self, const struct value *arguments, int conversion)
{
    const struct value value = *arguments;
    if (value.kind == VALUE_OPAQUE)
        finish(self, value);
    else if (!is_number(value))
        throw_error(self, "type", "'%s' object is not a number", value_type_name(value));
    else if (conversion == NEGATE)
        compute(self, MUL, value, value_of(VALUE_INT, -1));
    else if (conversion == TO_REAL)
        finish(self, value_of_real(real_of(value)));
    else if (conversion == INT32)
        finish(self, value_of(VALUE_INT, (int32_t)(uint32_t)value_integer(self, value)));
    else if (is_whole(value) || fabs(value.real) < 0x1p63)
        finish(self, value_of(VALUE_INT, is_whole(value) ? value.integer : (int64_t)value.real));
    else
        refuse(self, "needs a number of more than 64 bits");
}

const struct native arithmetic_natives[] = {
    { "add", 2, binary, ADD },
    { "sub", 2, binary, SUB },
    { "mul", 2, binary, MUL },
    { "div", 2, binary, DIV },
    { "floordiv", 2, binary, FLOORDIV },
    { "mod", 2, binary, MOD },
    { "quot", 2, binary, QUOT },
    { "rem", 2, binary, REM },
    { "and", 2, binary, AND },
    { "or", 2, binary, OR },
    { "xor", 2, binary, XOR },
    { "shl", 2, binary, SHL },
    { "shr", 2, binary, SHR },
    { "lt", 2, binary, LT },
    { "le", 2, binary, LE },
    { "gt", 2, binary, GT },
    { "ge", 2, binary, GE },
    { "eq", 2, binary, EQ },
    { "ne", 2, binary, NE },
    { "same", 2, same, 0 },
    { "not", 1, negate_truth, 0 },
    { "neg", 1, convert, NEGATE },
    { "int32", 1, convert, INT32 },
    { "to_int", 1, convert, TO_INT },
    { "to_real", 1, convert, TO_REAL },
    { 0 },
};
