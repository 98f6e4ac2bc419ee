#include "program/loader/shadow_code.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/loader/shadow_stubs.h"

enum { QUAD = 8 };

static size_t name_length(const char *name)
{
    return strcspn(name, ":@(, \t\n");
}

void shadow_unit_note(struct shadow_unit *unit, const struct instruction *line)
{
    const char *name = line->text + strspn(line->text, " \t");
    const bool alias = text_starts_with(name, ".set");
    if (alias)
        name += strlen(".set") + strspn(name + strlen(".set"), " \t");
    if (alias || line->kind == LINE_FUNCTION)
        table_number(&unit->functions, key_of(name, name_length(name)));
}

struct shadow_code shadow_code_begin(struct shadow_unit *unit, const struct instruction *lines,
                                     size_t count, FILE *out)
{
    struct shadow_code code = { unit, out, .layout = frame_layout_of(lines, count) };
    code.part = code.layout.body ? IN_PROLOGUE : IN_BODY;
    for (const struct instruction *line = lines; line < lines + count; line++)
        for (int i = 0; i < line->count; i++)
            code.uses_r11 |= line->operands[i].base == R11 || line->operands[i].index == R11;
    return code;
}

void shadow_code_reach(struct shadow_code *code, const struct instruction *line)
{
    if (line->kind == LINE_LABEL)
        memset(code->registers, 0, sizeof code->registers);
    if (line != code->layout.body)
        return;
    frame_layout_enter(&code->layout, code->out);
    code->part = IN_BODY;
}

static bool is_set(const struct shadow_code *code, const struct place *place)
{
    return place->kind <= PLACE_CONSTANT ||
           (place->kind == PLACE_REGISTER && code->registers[place->number].set);
}

static bool needs_lookup(const struct place *place)
{
    return place->kind >= PLACE_MEMORY && !place->home;
}

/* Writes `before`, the operand for the shadow of the place's byte `at`, and `after`. */
static void write_at(const struct shadow_code *code, const char *before, const struct place *place,
                     int at, const char *after)
{
    const struct register_shadows *shadows = &transfer_state.shadows;
    at += place->offset;
    if (place->home)
        fprintf(code->out, "\t%s %" PRId32 "(%%rbp)%s\n", before, place->home + at, after);
    else
        fprintf(code->out, "\t%s %%fs:%ld%s\n", before,
                at + (place->number < XMM0
                          ? shadow_stubs_offset(&shadows->general[place->number])
                          : shadow_stubs_offset(&shadows->vector[place->number - XMM0])),
                after);
}

/* The log of the size of the largest operand that fits in `size` bytes. */
static int piece_of(int size)
{
    return size >= QUAD ? 3 : size >= 4 ? 2 : size / 2;
}

static void write_clear(const struct shadow_code *code, const struct place *place, int from)
{
    static const char *const clears[] = { "movb $0,", "movw $0,", "movl $0,", "movq $0," };
    for (int at = from; at < place->size; at += 1 << piece_of(place->size - at))
        write_at(code, clears[piece_of(place->size - at)], place, at, "");
}

/* Goes to label 1 if any bit is unset. */
static void write_test(const struct shadow_code *code, const struct place *place)
{
    static const char *const tests[] = { "cmpb $0,", "cmpw $0,", "cmpl $0,", "cmpq $0," };
    for (int at = 0; !is_set(code, place) && at < place->size;
         at += 1 << piece_of(place->size - at))
        write_at(code, tests[piece_of(place->size - at)], place, at, "; jne 1f");
}

static void write_copy(const struct shadow_code *code, const struct place *from,
                       const struct place *to)
{
    static const char *const loads[] = { "movzbq", "movzwq", "movl", "movq" };
    static const char *const stores[] = { "movb %r11b,", "movw %r11w,", "movl %r11d,",
                                          "movq %r11," };
    const int load = piece_of(from->size), store = piece_of(to->size);
    int at = 0;
    for (; at < from->size; at += QUAD) {
        write_at(code, loads[load], from, at, load == 2 ? ", %r11d" : ", %r11");
        write_at(code, stores[store], to, at, "");
    }
    write_clear(code, to, at);
}

static void write_hook(const struct shadow_code *code, const struct transfer *transfer,
                       const struct operand *memory)
{
    struct shadow_unit *unit = code->unit;
    unit->transfers =
        memory_reserve(unit->transfers, &unit->capacity, unit->count + 1, sizeof *transfer);
    unit->transfers[unit->count] = *transfer;
    fprintf(code->out, "\tmovq %%r11, %%fs:%ld; movl $%zu, %%fs:%ld\n",
            shadow_stubs_offset(&transfer_state.general[R11]), unit->count++,
            shadow_stubs_offset(&transfer_state.number));
    if (memory && !x86_is_constant(memory))
        fprintf(code->out, "\tleaq %.*s, %%r11\n", memory->length, memory->text);
    fputs("\tcall " STUB_TRANSFER "\n", code->out);
}

static void write_clear_outputs(const struct shadow_code *code, const struct transfer *transfer)
{
    for (int i = 0; i < MOST_OUTPUTS; i++)
        if (!is_set(code, &transfer->outputs[i]))
            write_clear(code, &transfer->outputs[i], 0);
}

static void note_read(struct shadow_code *code, const struct place *place)
{
    if (place->kind == PLACE_REGISTER)
        code->registers[place->number].unread = false;
}

static void recall_origin(const struct shadow_code *code, struct place *place)
{
    if (place->kind == PLACE_REGISTER)
        place->origin = code->registers[place->number].origin;
}

/* Where the unset bits of its result come from, if that can be only one place. */
static int32_t only_origin(const struct shadow_code *code, const struct transfer *transfer)
{
    int32_t origin = 0, count = 0;
    for (const struct place *from = transfer->inputs; from < transfer->inputs + MOST_INPUTS; from++)
        if (!is_set(code, from))
            origin = count++ ? 0 : from->origin;
    return origin;
}

static void note_outputs(struct shadow_code *code, const struct transfer *transfer, bool set)
{
    const int32_t origin = only_origin(code, transfer);
    for (const struct place *to = transfer->outputs; to < transfer->outputs + MOST_OUTPUTS; to++) {
        if (to->kind != PLACE_REGISTER)
            continue;
        struct register_facts *facts = &code->registers[to->number];
        const bool whole = to->size == (to->number < XMM0 ? QUAD : sizeof(unset_bits));
        *facts =
            (struct register_facts){ set && (whole || facts->set), .written = true, .unread = true,
                                     .origin = origin, .result = transfer->of_result };
    }
}

static void write_transfer(struct shadow_code *code, struct transfer transfer,
                           const struct operand *memory, bool flags_live)
{
    bool set = true, looks_up = transfer.kind > TRANSFER_REQUIRE;
    recall_origin(code, &transfer.base);
    recall_origin(code, &transfer.index);
    for (struct place *from = transfer.inputs; from < transfer.inputs + MOST_INPUTS; from++) {
        recall_origin(code, from);
        set &= is_set(code, from);
        looks_up |= needs_lookup(from);
        transfer.of_result |= from->kind == PLACE_REGISTER && code->registers[from->number].result;
    }
    looks_up |= needs_lookup(&transfer.outputs[0]);
    const bool copies = transfer.kind == TRANSFER_COPY && transfer.outputs[0].kind != PLACE_NONE;
    if (set && !looks_up) {
        write_clear_outputs(code, &transfer);
    } else if (copies && !looks_up && !code->uses_r11) {
        write_copy(code, &transfer.inputs[0], &transfer.outputs[0]);
    } else if (looks_up || flags_live) {
        write_hook(code, &transfer, memory);
    } else {
        for (int i = 0; i < MOST_INPUTS; i++)
            write_test(code, &transfer.inputs[i]);
        write_clear_outputs(code, &transfer);
        fputs("\tjmp 2f\n1:\n", code->out);
        write_hook(code, &transfer, memory);
        fputs("2:\n", code->out);
    }
    note_outputs(code, &transfer, set || transfer.kind == TRANSFER_REQUIRE);
}

/* A hook judges its own arguments, and what is printed is thrown away. */
static bool ignores_arguments(const char *name, size_t length)
{
    return text_starts_with(name, "__tsan_") || text_starts_with(name, "__ubsan_") ||
           text_starts_with(name, "__cyg_") || text_starts_with(name, "__h2oviz_") ||
           text_has_word("printf fprintf dprintf putchar putc fputc putchar_unlocked putc_unlocked "
                         "fputc_unlocked syslog warn warnx err errx error",
                         name, length);
}

/* The assembly does not say how many arguments a call has. They are in the first registers of
 * each kind, and nothing else reads them. Only the first byte of one is sure to be in use. */
static void require_arguments(struct shadow_code *code, struct transfer transfer)
{
    static const int orders[][7] = { { RDI, RSI, RDX, RCX, R8, R9, NO_REGISTER },
                                     { XMM0, XMM0 + 1, NO_REGISTER } };
    for (size_t i = 0; i < ARRAY_LEN(orders); i++)
        for (const int *number = orders[i];
             *number != NO_REGISTER && code->registers[*number].written; number++) {
            transfer.inputs[0] = x86_register_place(&code->layout, *number, 1);
            if (code->registers[*number].unread)
                write_transfer(code, transfer, NULL, false);
        }
}

/* These call transfer_return(). */
static bool gives_shadow(const struct instruction *line)
{
    return x86_calls(line, "__tsan_atomic") && !x86_calls(line, "__tsan_atomic_thread_fence") &&
           !x86_calls(line, "__tsan_atomic_signal_fence");
}

static void write_line(const struct shadow_code *code, const struct instruction *line)
{
    fprintf(code->out, "%.*s\n", line->length, line->text);
}

static void require_pointer(struct shadow_code *code, int number)
{
    const struct place pointer = x86_register_place(&code->layout, number, QUAD);
    write_transfer(code,
                   (struct transfer){ TRANSFER_REQUIRE, .follows = true, .inputs = { pointer } },
                   NULL, false);
}

static void call_pointer(struct shadow_code *code, const struct instruction *line)
{
    const struct operand *target = &line->operands[0];
    struct transfer transfer = x86_transfer(&code->layout, line, NULL);
    transfer.follows = true;
    write_transfer(code, transfer, x86_memory(line), false);
    const int star = *target->text == '*';
    fprintf(code->out, "\tmovq %.*s, %%r11; movq %%r11, %" PRId32 "(%%rbp)\n",
            target->length - star, target->text + star, code->layout.callee);
    note_read(code, &transfer.inputs[0]);
    note_read(code, &transfer.base);
    require_arguments(code, (struct transfer){ TRANSFER_REQUIRE, .pointer = code->layout.callee });
    fprintf(code->out,
            "\tcall *%%r11\n\tmovq %" PRId32 "(%%rbp), %%r11; call " STUB_CLEAR_IF_FOREIGN "\n",
            code->layout.callee);
}

static void write_call(struct shadow_code *code, const struct instruction *line)
{
    const char *name = line->operands[0].text + (*line->operands[0].text == '*');
    const size_t length = name_length(name);
    const bool imported = !x86_calls_pointer(line) && !gives_shadow(line) &&
                          table_find(&code->unit->functions, key_of(name, length)) < 0;
    struct transfer argument = { .kind = TRANSFER_REQUIRE };
    snprintf(argument.callee, sizeof argument.callee, "%.*s", (int)length, name);
    if (imported && !ignores_arguments(name, length))
        require_arguments(code, argument);
    if (x86_calls(line, "__tsan_read") || x86_calls(line, "__tsan_write"))
        require_pointer(code, RDI);
    if (x86_calls_pointer(line))
        call_pointer(code, line);
    else
        write_line(code, line);
    if (imported)
        fputs("\tcall " STUB_CLEAR "\n", code->out);
    for (int number = 0; number < REGISTERS; number++)
        if (!x86_outlasts_calls(number))
            code->registers[number] =
                (struct register_facts){ .set = imported, .result = !imported && number == RAX };
}

void shadow_code_unset_result(struct shadow_code *code)
{
    static const int results[] = { RAX, RDX, XMM0 };
    if (!code->layout.body)
        return;
    fprintf(code->out, "\tmovabsq $%" PRIu64 ", %%rax; movq %%rax, %%rdx; movq %%rax, %%xmm0\n",
            UNSET_POINTER);
    for (size_t i = 0; i < ARRAY_LEN(results); i++) {
        const struct place place = x86_register_place(&code->layout, results[i], QUAD);
        /* Of %xmm0 just a float, since a move of one leaves the rest as it was. */
        write_at(code, results[i] == XMM0 ? "movl $-1," : "movq $-1,", &place, 0, "");
        code->registers[results[i]].set = false;
    }
}

static void write_body(struct shadow_code *code, const struct instruction *line,
                       struct demand demand)
{
    const struct transfer transfer = x86_transfer(&code->layout, line, demand.flags_after);
    for (int i = 0; i < MOST_INPUTS; i++)
        note_read(code, &transfer.inputs[i]);
    note_read(code, &transfer.base);
    note_read(code, &transfer.index);
    write_transfer(code, transfer, x86_memory(line), demand.flags_live);
    if (transfer.kind == TRANSFER_SET_STACK || transfer.kind == TRANSFER_GROW_STACK) {
        fprintf(code->out, "\tmovq %%fs:%ld, %%rsp\n",
                shadow_stubs_offset(&transfer_state.move.pointer));
        write_hook(code, &(struct transfer){ TRANSFER_STACK_MOVED, .pushes = transfer.pushes },
                   NULL);
    } else {
        write_line(code, line);
    }
    for (int number = 0; line->repeats && number < REGISTERS; number++)
        code->registers[number].unread = false;
}

void shadow_code_write(struct shadow_code *code, const struct instruction *line,
                       struct demand demand)
{
    const bool framed = code->layout.body != NULL;
    if (code->part != IN_BODY) {
        write_line(code, line);
        if (code->part == IN_EPILOGUE && x86_is(line, "ret jmp"))
            code->part = IN_BODY;
    } else if (framed && frame_layout_begins_epilogue(&code->layout, line)) {
        frame_layout_leave(&code->layout, line, code->out);
        code->part = IN_EPILOGUE;
    } else if (!framed && x86_is(line, "call ret")) {
        fputs("\tcall " STUB_CLEAR "\n", code->out);
        write_line(code, line);
    } else if (x86_is(line, "call")) {
        write_call(code, line);
    } else {
        write_body(code, line, demand);
    }
}
