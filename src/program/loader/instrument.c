#include "program/loader/instrument.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/guards.h"
#include "program/libc/gap.h"
#include "program/libc/unset.h"
#include "program/loader/demand.h"
#include "program/loader/mangling.h"

/* Calls %rax with its caller's address and frame as arguments 4 and 5, and changes no register. */
static const char preserving_call[] = "\t.section .text.__h2oviz_preserve,\"ax\",@progbits\n"
                                      ".Lh2oviz_preserve:\n"
                                      "\tpushq %rbp; movq %rsp, %rbp; pushfq\n"
                                      "\tpushq %rcx; pushq %r8; pushq %r9; pushq %r10; pushq %r11\n"
                                      "\tsubq $512, %rsp; andq $-16, %rsp; fxsave (%rsp); emms\n"
                                      "\tmovq 8(%rbp), %rcx; movq (%rbp), %r8; call *%rax\n"
                                      "\tfxrstor (%rsp); leaq -48(%rbp), %rsp\n"
                                      "\tpopq %r11; popq %r10; popq %r9; popq %r8; popq %rcx\n"
                                      "\tpopfq; popq %rbp; ret\n";

/* Sets the zero flag if %rax, which it overwrites, has the unset word or the filling of a
 * partly set one. Only the hook can tell whether that byte is a value. */
#define SUSPECT_TEST                                                                               \
    ".Lh2oviz_suspect:\n"                                                                          \
    "1:\tcmpl $%" PRIu32 ", %%eax; je 2f; cmpb $%d, %%al; je 2f\n"                                 \
    "\tshrq $8, %%rax; jne 1b; incl %%eax\n2:\tret\n"

/* gcc has the function's result in %rbx by now, and that too may point into the frame. */
static const char frame_end[] = "\tpushq %rbx; pushq %rbx; movq %rsp, %rdi; movq %rbp, %rsi\n"
                                "\tcall __h2oviz_frame_ends@PLT; popq %rbx; popq %rbx\n";

struct function {
    FILE *out;
    const struct instruction *lines;
    size_t count;
    uint32_t unset_word;
    bool guarded;     /* by flow/guards.c, so it returns no result that it did not set */
    bool has_shadows; /* which each store to its frame must keep true */
    bool by_clang, locals_escape, framed, entered, understood;
    bool names_guard;       /* of a C++ static local, since the last call */
    bool in_library, quiet; /* see mangling.h */
    bool loaded_atomically; /* by the last call, and no instruction has loaded since */
    bool points_to_frame[REGISTERS];
    int64_t readable, writable; /* bytes that a hook has announced and no instruction has used */
    int64_t own;                /* likewise, of a local */
    int64_t lowest_lent;        /* the least offset in the frame whose address is taken */
    int64_t range_size;         /* the constant last put in %esi */
};

static bool is_line(const struct instruction *line, const char *start)
{
    return text_starts_with(line->text + strspn(line->text, " \t"), start);
}

/* An operand that is not OPERAND_MEMORY is a string instruction's, of `size` times %rcx bytes. */
static void emit_hook(const struct function *function, const char *hook,
                      const struct operand *memory, int size, uint64_t bits)
{
    const bool repeats = memory->kind != OPERAND_MEMORY;
    fprintf(function->out,
            "\tpushq %%rdi; leaq %.*s, %%rdi; pushq %%rsi; pushq %%rdx; pushq %%rax\n"
            "\t%s%d%s, %%rsi; movabsq $%" PRIu64 ", %%rdx\n"
            "\tmovq __h2oviz_%s@GOTPCREL(%%rip), %%rax; call .Lh2oviz_preserve\n"
            "\tpopq %%rax; popq %%rdx; popq %%rsi; popq %%rdi\n",
            memory->length, memory->text, repeats ? "leaq (,%rcx," : "movq $", size,
            repeats ? ")" : "", bits, hook);
}

static bool is_in_frame(const struct function *function, const struct operand *memory)
{
    return memory->base != NO_REGISTER && function->points_to_frame[memory->base];
}

/* A constant of the compiler's, or an entry of the loader's table. */
static bool is_constant(const struct operand *memory)
{
    const size_t length = (size_t)memory->length;
    return memmem(memory->text, length, ".L", 2) || memchr(memory->text, '@', length);
}

static void announce(struct function *function, const char *hook, int64_t *announced,
                     const struct operand *memory, int size)
{
    if (*announced <= 0 && !function->quiet)
        emit_hook(function, hook, memory, size, 0);
    *announced -= size;
}

static void announce_string(struct function *function, const struct instruction *line)
{
    static const struct operand from = { .text = "(%rsi)", .length = 6 };
    static const struct operand to = { .text = "(%rdi)", .length = 6 };
    if (!x86_is(line, "movs stos")) {
        function->understood &= x86_is(line, "nop ret rep bsf");
        return;
    }
    if (x86_is(line, "movs") && (!function->points_to_frame[RSI] || function->locals_escape))
        announce(function, function->points_to_frame[RSI] ? "read_own" : "read",
                 &function->readable, &from, line->size);
    if (!function->points_to_frame[RDI])
        announce(function, "write", &function->writable, &to, line->size);
    else if (function->has_shadows)
        emit_hook(function, "set", &to, line->size, UINT64_MAX);
}

/* Whether this is a local byte that is only ever given constants below 128, as a flag is. Its top
 * bit then says that it is unset, even when a neighbour in its word has been set. */
static bool is_flag(const struct function *function, const struct operand *memory)
{
    if (memory->base != RBP || memory->index != NO_REGISTER || memory->value >= 0)
        return false;
    for (const struct instruction *line = function->lines; line < function->lines + function->count;
         line++)
        for (int i = 0; i < line->count; i++) {
            const struct operand *other = &line->operands[i], *source = &line->operands[0];
            if (other->kind != OPERAND_MEMORY || other->base != RBP || other->value > memory->value)
                continue;
            if (x86_is(line, "lea") || other->index != NO_REGISTER)
                return false;
            if (x86_stores(line) && other->value + line->size > memory->value &&
                !(x86_is(line, "movb") && source->kind == OPERAND_IMMEDIATE &&
                  (uint64_t)source->value <= INT8_MAX))
                return false;
        }
    return true;
}

#define FAULT_UNLESS(condition)                                                                    \
    "\t" condition " 1f; andq $-16, %%rsp; call __h2oviz_unset@PLT\n1:\n"

static void check_set(const struct function *function, const struct instruction *line,
                      struct demand demand)
{
    const struct operand *memory = x86_memory(line);
    const bool whole_word = (uint32_t)demand.used == UINT32_MAX && !demand.flags_live;
    if (whole_word && (memory->base == RSP || line->size > 8 || function->in_library)) {
        fprintf(function->out, "\tcmpl $%" PRIu32 ", %.*s\n" FAULT_UNLESS("jne"),
                function->unset_word, memory->length, memory->text);
    } else if (whole_word) {
        fprintf(function->out,
                "\tpushq %%rax; mov %.*s, %%%cax; call .Lh2oviz_suspect; popq %%rax; jne 1f\n",
                memory->length, memory->text, line->size == 8 ? 'r' : 'e');
        emit_hook(function, "use", memory, line->size, demand.used);
        fputs("1:\n", function->out);
    } else if (line->size == 1 && !demand.flags_live && is_flag(function, memory)) {
        fprintf(function->out, "\tcmpb $0, %.*s\n" FAULT_UNLESS("jns"), memory->length,
                memory->text);
    } else if (memory->base != RSP && line->size <= 8) {
        emit_hook(function, "use", memory, line->size, demand.used);
    }
}

/* The compilers announce no copy of a local struct into or out of a call, and clang no use of a
 * long double or an odd bit-field. The hook works out whether the local is of such a kind. */
static void announce_own(struct function *function, const struct instruction *line)
{
    const struct operand *memory = x86_memory(line);
    if (!function->locals_escape || !function->entered || line->spills || line->size <= 0 ||
        memory->base == RSP || (memory->base == RBP && memory->value < function->lowest_lent))
        return;
    announce(function, x86_stores(line) ? "write_own" : "read_own", &function->own, memory,
             line->size);
}

static int64_t lowest_lent(const struct instruction *lines, size_t count)
{
    int64_t lowest = INT64_MAX;
    for (const struct instruction *line = lines; line < lines + count; line++) {
        const struct operand *source = &line->operands[0];
        if (x86_is(line, "lea") && source->base == RBP && source->value < lowest)
            lowest = source->value;
    }
    return lowest;
}

/* As the last piece of a struct does, when gcc copies one. */
static bool follows_store(const struct function *function, const struct instruction *line)
{
    return line > function->lines && line[-1].kind == LINE_INSTRUCTION && x86_stores(&line[-1]) &&
           !line[-1].spills;
}

/* Whether the same expression also loads the bytes 8 away, as when a struct goes in two registers.
 */
static bool is_half_of_struct(const struct function *function, const struct instruction *line)
{
    const struct instruction *other = line, *end = function->lines + function->count;
    while (other > function->lines && !is_line(other - 1, ".loc"))
        other--;
    for (; other < end && !is_line(other, ".loc"); other++)
        if (x86_loads(other) && !other->spills &&
            (x86_memory(other)->base == RBP) == (x86_memory(line)->base == RBP) &&
            llabs(x86_memory(other)->value - x86_memory(line)->value) == 8)
            return true;
    return false;
}

static void check_short_copy(const struct function *function, const struct instruction *line,
                             struct demand demand)
{
    const struct operand *memory = x86_memory(line);
    if (demand.returns || line->spills || memory->base == RSP || line->size <= 0)
        return;
    if (!demand.passed && (!demand.copied || follows_store(function, line)))
        return;
    /* An unset byte has its top bit, and most values do not. */
    if (!demand.flags_live)
        fprintf(function->out, "\tcmpb $0, %.*s; jns 1f\n", memory->length, memory->text);
    emit_hook(function, demand.passed && !is_half_of_struct(function, line) ? "pass" : "copy",
              memory, line->size, 0);
    fputs("1:\n", function->out);
}

static void before_access(struct function *function, const struct instruction *line,
                          struct demand demand)
{
    const struct operand *memory = x86_memory(line);
    if (is_constant(memory))
        return;
    if (!is_in_frame(function, memory)) {
        function->understood &= line->size > 0;
        /* gcc announces the store to a bit-field, and not the load that comes with it. */
        if (x86_loads(line) && !((demand.merges || x86_stores(line)) && function->writable > 0))
            announce(function, "read", &function->readable, memory, line->size);
        if (x86_stores(line))
            announce(function, "write", &function->writable, memory, line->size);
    } else {
        announce_own(function, line);
    }
    if (demand.used)
        check_set(function, line, demand);
    else if (function->guarded && line->size < 4 && x86_loads(line) && !x86_stores(line))
        check_short_copy(function, line, demand);
    const bool partial = line->size < 4 || demand.returns || demand.sets != x86_bits(line->size);
    if (demand.sets && partial && memory->base != RSP)
        emit_hook(function, "set", memory, line->size, demand.sets);
    else if (demand.sets && function->has_shadows && function->entered && memory->base != RSP &&
             is_in_frame(function, memory))
        emit_hook(function, "set", memory, line->size, UINT64_MAX);
}

/* Notes what the hook announces. False if that is a local which no other thread can reach. */
static bool keeps_call(struct function *function, const struct instruction *line)
{
    const bool reads = x86_calls(line, "__tsan_read") || x86_calls(line, "__tsan_unaligned_read");
    if (!reads && !x86_calls(line, "__tsan_write") && !x86_calls(line, "__tsan_unaligned_write")) {
        function->readable = function->writable = function->own = 0;
        function->entered = true;
        return !function->in_library || !x86_calls(line, "__cyg_profile_");
    }
    const char *name = line->operands[0].text;
    const long size = strtol(name + strcspn(name, "0123456789@\n"), NULL, 10);
    const bool local = function->points_to_frame[RDI];
    const int64_t bytes = size ? size : function->range_size;
    *(reads ? &function->readable : &function->writable) = local ? 0 : bytes;
    function->own = local ? bytes : 0;
    return !function->quiet && (!local || function->locals_escape);
}

static void follow_registers(struct function *function, const struct instruction *line)
{
    const struct operand *source = &line->operands[0], *target = x86_target(line);
    bool *frame = function->points_to_frame;
    if (x86_is(line, "call") || line->repeats) {
        frame[RAX] = frame[RCX] = frame[RDX] = frame[RSI] = frame[RDI] = false;
        frame[R8] = frame[R9] = frame[R10] = frame[R11] = false;
    } else if (target->kind == OPERAND_REGISTER && target->base != RSP && target->base != RBP &&
               !x86_is(line, "cmp test push") &&
               !(x86_is(line, "add sub") && source->kind == OPERAND_IMMEDIATE)) {
        const bool copies =
            x86_is(line, "lea") || (x86_is(line, "movq") && source->kind == OPERAND_REGISTER);
        frame[target->base] = copies && is_in_frame(function, source);
        if (target->base == RSI && source->kind == OPERAND_IMMEDIATE)
            function->range_size = source->value;
    }
}

static void begin_block(struct function *function)
{
    for (int i = 0; i < REGISTERS; i++)
        function->points_to_frame[i] = i == RSP || i == RBP;
    function->readable = function->writable = function->own = 0;
}

/* Whether it may make room for locals: in the prologue, or for an array of variable length. */
static bool grows_frame(const struct function *function, const struct instruction *line)
{
    const struct operand *source = &line->operands[0], *target = x86_target(line);
    if (line->count != 2 || target->kind != OPERAND_REGISTER || target->base != RSP)
        return false;
    return source->kind == OPERAND_IMMEDIATE
               ? !function->entered && x86_is(line, "sub add")
               : source->kind == OPERAND_REGISTER && source->base != RBP;
}

/* After the hook that makes an atomic load, clang leaves the load itself, and ignores its result.
 */
static bool is_leftover(struct function *function, const struct instruction *line,
                        struct demand demand)
{
    const struct operand *memory = x86_memory(line);
    if (x86_is(line, "call"))
        function->loaded_atomically = x86_calls(line, "__tsan_atomic") &&
                                      memmem(line->text, (size_t)line->length, "_load", 5);
    if (!function->loaded_atomically || !x86_is(line, "mov") || !x86_loads(line) ||
        is_in_frame(function, memory) || is_constant(memory))
        return false;
    function->loaded_atomically = false;
    return function->by_clang && !demand.used && !demand.copied;
}

/* The compiler's own test of a static local's guard always fails (see libc/shim_cpp.c), so it need
 * be no step, and its weak memory order no cause for doubt. */
static bool tests_guard(struct function *function, const struct instruction *line)
{
    const bool tests = function->names_guard && x86_calls(line, "__tsan_atomic8_load");
    function->names_guard =
        !x86_is(line, "call") &&
        (function->names_guard || memmem(line->text, (size_t)line->length, "_ZGV", strlen("_ZGV")));
    return tests;
}

static void emit_instruction(struct function *function, const struct instruction *line,
                             struct demand demand)
{
    const bool grows = grows_frame(function, line);
    if (is_leftover(function, line, demand))
        return;
    /* An attribute that turns optimization on also takes the frame pointer away. */
    function->framed |= line->operands[0].base == RSP && x86_target(line)->base == RBP;
    function->understood &= function->framed || !x86_calls(line, "__cyg_profile_func_enter");
    if (line->repeats)
        announce_string(function, line);
    else if (x86_memory(line))
        before_access(function, line, demand);
    if (grows)
        fputs("\tmovq %rsp, %r11\n", function->out);
    if (tests_guard(function, line))
        fputs("\txorl %eax, %eax\n", function->out);
    else if (!x86_is(line, "call") || keeps_call(function, line))
        fprintf(function->out, "%.*s\n", line->length, line->text);
    if (grows)
        fprintf(function->out,
                "\tjmp 2f\n1:\tsubq $4, %%r11; movl $%" PRIu32 ", (%%r11)\n"
                "2:\tcmpq %%rsp, %%r11; ja 1b\n",
                function->unset_word);
    if (demand.result_used && !function->in_library)
        fprintf(function->out,
                "\tcmpl $%" PRIu32
                ", %%eax; jne 1f; andq $-16, %%rsp; call __h2oviz_unset_result@PLT\n1:\n",
                function->unset_word);
    if (function->locals_escape && x86_calls(line, "__cyg_profile_func_exit"))
        fputs(frame_end, function->out);
    follow_registers(function, line);
}

/* The bounds checker's descriptions are never written, so they need not be in every state. */
static bool is_description(const struct instruction *line)
{
    const size_t length = (size_t)line->length;
    return is_line(line, ".section") && (memmem(line->text, length, "..Lubsan_", 9) ||
                                         memmem(line->text, length, ".data..L__unnamed_", 18));
}

static void emit_function(FILE *out, const struct instruction *lines, size_t count, bool by_clang,
                          const struct compiled *compiled)
{
    struct demand *demands = memory_new(count, sizeof *demands);
    struct function function = { out,
                                 lines,
                                 count,
                                 compiled->unset_word,
                                 .guarded = !compiled->cpp && !compiled->unguarded,
                                 .by_clang = by_clang,
                                 .understood = true };
    for (size_t i = 0; i < count; i++)
        function.has_shadows |= x86_calls(&lines[i], GUARD_SHADOW_HOOK);
    function.in_library = mangling_is_library(lines->text);
    function.quiet = mangling_is_quiet(lines->text);
    function.locals_escape = demand_analyze(lines, count, demands) && !function.in_library;
    function.lowest_lent = lowest_lent(lines, count);
    begin_block(&function);
    for (size_t i = 0; i < count; i++) {
        if (lines[i].kind == LINE_LABEL)
            begin_block(&function);
        const bool understood = function.understood;
        if (lines[i].kind == LINE_INSTRUCTION)
            emit_instruction(&function, &lines[i], demands[i]);
        else if (is_description(&lines[i]))
            fputs("\t.section .data.rel.ro.bounds,\"aw\"\n", out);
        else
            fprintf(out, "%.*s\n", lines[i].length, lines[i].text);
        if (understood && !function.understood)
            fputs("\tjmp 1f; call " INSTRUMENT_HIDDEN "@PLT\n1:\n", out);
    }
    free(demands);
}

/* Each global has a section to itself, so what is added to the section follows it. */
static void emit_gap(FILE *out, const struct instruction *line, const struct instruction *end)
{
    const char *name = line->text + strcspn(line->text, ".") + strlen(".section");
    if (!is_line(line, ".section") || is_description(line))
        return;
    name += strspn(name, " \t");
    if (!text_starts_with(name, ".bss.") && !text_starts_with(name, ".data."))
        return;
    const struct instruction *sized = line;
    while (sized < end && !is_line(sized, ".size"))
        sized++;
    const char *comma = sized < end ? memchr(sized->text, ',', (size_t)sized->length) : NULL;
    fprintf(out, "%.*s\n\t.zero %zu\n", line->length, line->text,
            gap_after(comma ? strtoul(comma + 1, NULL, 10) : 0));
}

void instrument(const struct compiled *compiled, FILE *out)
{
    const char *assembly = compiled->assembly;
    struct instruction *lines = NULL;
    size_t count = 0, capacity = 0;
    bool inline_asm = false;
    for (const char *text = assembly; *text; count++) {
        const size_t length = strcspn(text, "\n");
        lines = memory_reserve(lines, &capacity, count + 1, sizeof *lines);
        lines[count] = inline_asm ? (struct instruction){ .text = text, .length = (int)length }
                                  : x86_parse(text, length);
        inline_asm =
            is_line(&lines[count], "#APP") || (inline_asm && !is_line(&lines[count], "#NO_APP"));
        text += length + (text[length] != '\0');
    }
    const bool by_clang = strstr(assembly, "tsan.module_ctor") != NULL;
    for (size_t start = 0, end = 1; start < count; end++)
        if (end == count || lines[end].kind == LINE_FUNCTION) {
            emit_function(out, lines + start, end - start, by_clang, compiled);
            start = end;
        }
    for (size_t i = 0; i < count; i++)
        emit_gap(out, &lines[i], lines + count);
    fputs(preserving_call, out);
    fprintf(out, SUSPECT_TEST, compiled->unset_word, UNSET_BYTE);
    free(lines);
}
