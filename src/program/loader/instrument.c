#include "program/loader/instrument.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/gap.h"
#include "program/loader/demand.h"
#include "program/loader/mangling.h"
#include "program/loader/shadow_code.h"
#include "program/loader/shadow_stubs.h"

#define EXIT_HOOK "__cyg_profile_func_exit"

/* Calls %rax with its caller's address and frame as arguments 3 and 4, and changes no register. */
static const char preserving_call[] =
    "\t.section .text.__h2oviz_preserve,\"ax\",@progbits\n"
    ".Lh2oviz_preserve:\n"
    "\tpushq %rbp; movq %rsp, %rbp; pushfq\n"
    "\tpushq %rcx; pushq %rdx; pushq %r8; pushq %r9; pushq %r10; pushq %r11\n"
    "\tsubq $512, %rsp; andq $-16, %rsp; fxsave (%rsp); emms\n"
    "\tmovq 8(%rbp), %rdx; movq (%rbp), %rcx; call *%rax\n"
    "\tfxrstor (%rsp); leaq -56(%rbp), %rsp\n"
    "\tpopq %r11; popq %r10; popq %r9; popq %r8; popq %rdx; popq %rcx\n"
    "\tpopfq; popq %rbp; ret\n";

struct function {
    FILE *out;
    struct shadow_code shadows;
    const struct instruction *lines, *end;
    bool by_clang, locals_escape, entered, understood;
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
                      const struct operand *memory, int size)
{
    const bool repeats = memory->kind != OPERAND_MEMORY;
    fprintf(function->out,
            "\tpushq %%rdi; leaq %.*s, %%rdi; pushq %%rsi; pushq %%rax; %s%d%s, %%rsi\n"
            "\tmovq __h2oviz_%s@GOTPCREL(%%rip), %%rax; call .Lh2oviz_preserve\n"
            "\tpopq %%rax; popq %%rsi; popq %%rdi\n",
            memory->length, memory->text, repeats ? "leaq (,%rcx," : "movq $", size,
            repeats ? ")" : "", hook);
}

static bool is_in_frame(const struct function *function, const struct operand *memory)
{
    return memory->base != NO_REGISTER && function->points_to_frame[memory->base];
}

static void announce(struct function *function, const char *hook, int64_t *announced,
                     const struct operand *memory, int size)
{
    if (*announced <= 0 && !function->quiet)
        emit_hook(function, hook, memory, size);
    *announced -= size;
}

static void announce_string(struct function *function, const struct instruction *line)
{
    static const struct operand from = { .text = "(%rsi)", .length = 6 };
    static const struct operand to = { .text = "(%rdi)", .length = 6 };
    if (!x86_is(line, "movs stos")) {
        function->understood &= x86_is(line, "nop ret rep");
        return;
    }
    if (x86_is(line, "movs") && (!function->points_to_frame[RSI] || function->locals_escape))
        announce(function, function->points_to_frame[RSI] ? "read_own" : "read",
                 &function->readable, &from, line->size);
    if (!function->points_to_frame[RDI])
        announce(function, "write", &function->writable, &to, line->size);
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

static void before_access(struct function *function, const struct instruction *line,
                          struct demand demand)
{
    const struct operand *memory = x86_memory(line);
    if (x86_is_constant(memory))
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
        (is_in_frame(function, memory) && (demand.wanted || line->spills)) ||
        x86_is_constant(memory))
        return false;
    function->loaded_atomically = false;
    return function->by_clang && !demand.wanted;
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

/* The label that a jump goes to; the jump itself if that is not known. */
static const struct instruction *target_of(const struct function *function,
                                           const struct instruction *jump)
{
    const struct operand *label = &jump->operands[0];
    for (const struct instruction *at = function->lines; at < function->end; at++)
        if (at->length > label->length && at->text[label->length] == ':' &&
            memcmp(at->text, label->text, (size_t)label->length) == 0)
            return at;
    return jump;
}

/* An `always_inline` function brings its hooks with it. After the function's own exit hook, no
 * other lies on the way to the `ret`. */
static bool ends_function(const struct function *function, const struct instruction *line)
{
    if (function->in_library || !x86_calls(line, EXIT_HOOK))
        return false;
    for (ptrdiff_t left = function->end - function->lines; left-- && ++line < function->end;) {
        if (x86_is(line, "ret") || x86_calls(line, EXIT_HOOK))
            return x86_is(line, "ret");
        if (x86_is(line, "jmp"))
            line = target_of(function, line);
    }
    return false;
}

/* gcc has the function's result in %rbx by now, and that too may point into the frame. clang may
 * still need %rbx to reach over-aligned locals. */
static void emit_frame_end(const struct function *function)
{
    const char *result = x86_name(function->by_clang ? RAX : RBX);
    fprintf(function->out,
            "\tpushq %%%s; pushq %%%s; movq %%rsp, %%rdi; movq %%rbp, %%rsi\n"
            "\tcall __h2oviz_frame_ends@PLT; popq %%%s; popq %%%s\n",
            result, result, result, result);
}

static void emit_instruction(struct function *function, const struct instruction *line,
                             struct demand demand)
{
    static const char fail_guard[] = "\txorl %eax, %eax";
    if (is_leftover(function, line, demand))
        return;
    /* An attribute that turns optimization on also takes the frame pointer away. */
    function->understood &=
        function->shadows.layout.body || !x86_calls(line, "__cyg_profile_func_enter");
    if (line->repeats)
        announce_string(function, line);
    else if (x86_memory(line))
        before_access(function, line, demand);
    if (tests_guard(function, line)) {
        const struct instruction fails = x86_parse(fail_guard, strlen(fail_guard));
        shadow_code_write(&function->shadows, &fails, (struct demand){ 0 });
    } else if (!x86_is(line, "call") || keeps_call(function, line)) {
        shadow_code_write(&function->shadows, line, demand);
    }
    if (ends_function(function, line)) {
        if (function->locals_escape)
            emit_frame_end(function);
        shadow_code_unset_result(&function->shadows);
    }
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
                          struct shadow_unit *unit)
{
    struct demand *demands = memory_new(count, sizeof *demands);
    struct function function = { out,
                                 shadow_code_begin(unit, lines, count, out),
                                 .lines = lines,
                                 .end = lines + count,
                                 .by_clang = by_clang,
                                 .understood = true };
    function.in_library = mangling_is_library(lines->text);
    function.quiet = mangling_is_quiet(lines->text);
    function.locals_escape = demand_analyze(lines, count, demands) && !function.in_library;
    function.lowest_lent = lowest_lent(lines, count);
    begin_block(&function);
    for (size_t i = 0; i < count; i++) {
        if (lines[i].kind == LINE_LABEL)
            begin_block(&function);
        shadow_code_reach(&function.shadows, &lines[i]);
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

void instrument(struct compiled *compiled, FILE *out)
{
    const char *assembly = compiled->assembly;
    struct instruction *lines = NULL;
    size_t count = 0, capacity = 0;
    struct shadow_unit unit = { 0 };
    bool inline_asm = false;
    for (const char *text = assembly; *text; count++) {
        const size_t length = strcspn(text, "\n");
        lines = memory_reserve(lines, &capacity, count + 1, sizeof *lines);
        lines[count] = inline_asm ? (struct instruction){ .text = text, .length = (int)length }
                                  : x86_parse(text, length);
        inline_asm =
            is_line(&lines[count], "#APP") || (inline_asm && !is_line(&lines[count], "#NO_APP"));
        shadow_unit_note(&unit, &lines[count]);
        text += length + (text[length] != '\0');
    }
    const bool by_clang = strstr(assembly, "tsan.module_ctor") != NULL;
    for (size_t start = 0, end = 1; start < count; end++)
        if (end == count || lines[end].kind == LINE_FUNCTION) {
            emit_function(out, lines + start, end - start, by_clang, &unit);
            start = end;
        }
    for (size_t i = 0; i < count; i++)
        emit_gap(out, &lines[i], lines + count);
    fputs(preserving_call, out);
    shadow_stubs_write(out);
    compiled->transfers = unit.transfers;
    table_clear(&unit.functions);
    free(lines);
}
