#include "program/loader/shadow_stubs.h"

#include <inttypes.h>
#include <pthread.h>

#include "program/api/host.h"
#include "program/api/stack_shadow.h"
#include "program/loader/x86.h"

_Static_assert(offsetof(struct stack_shadow, outer) == 0 &&
                   offsetof(struct stack_shadow, start) == 4 &&
                   offsetof(struct stack_shadow, size) == 8 &&
                   offsetof(struct stack_shadow, bits) == 16,
               "the assembly below has these offsets");

/* On x86-64 a thread's id is the address in %fs. */
long shadow_stubs_offset(const void *variable)
{
    return (long)((uintptr_t)variable - (uintptr_t)pthread_self());
}

static void save(FILE *out, int number)
{
    fprintf(out, "\tmovq %%%s, %%fs:%ld\n", x86_name(number),
            shadow_stubs_offset(&transfer_state.general[number]));
}

static void restore(FILE *out, int number)
{
    fprintf(out, "\tmovq %%fs:%ld, %%%s\n", shadow_stubs_offset(&transfer_state.general[number]),
            x86_name(number));
}

static void write_transfer_stub(FILE *out)
{
    const long flags = shadow_stubs_offset(&transfer_state.flags);
    fprintf(out,
            STUB_TRANSFER ":\n\tmovq %%r11, %%fs:%ld; pushfq; popq %%fs:%ld\n"
                          "\tleaq 8(%%rsp), %%r11; movq %%r11, %%fs:%ld\n",
            shadow_stubs_offset(&transfer_state.operand), flags,
            shadow_stubs_offset(&transfer_state.general[RSP]));
    for (int number = 0; number < GENERAL_REGISTERS; number++)
        if (number != RSP && number != R11)
            save(out, number);
    for (int i = 0; i < VECTOR_REGISTERS; i++)
        fprintf(out, "\tmovups %%xmm%d, %%fs:%ld\n", i,
                shadow_stubs_offset(&transfer_state.vector[i]));
    fputs("\tpushq %rbp; movq %rsp, %rbp; andq $-16, %rsp; movq 8(%rbp), %rdi\n"
          "\tcall *__h2oviz_transfer@GOTPCREL(%rip); leave\n",
          out);
    for (int i = 0; i < VECTOR_REGISTERS; i++)
        fprintf(out, "\tmovups %%fs:%ld, %%xmm%d\n", shadow_stubs_offset(&transfer_state.vector[i]),
                i);
    for (int number = 0; number < GENERAL_REGISTERS; number++)
        if (number != RSP)
            restore(out, number);
    fprintf(out, "\tpushq %%fs:%ld; popfq; ret\n", flags);
}

static void write_enter_stub(FILE *out)
{
    static const int used[] = { RAX, RCX, RDX, RSI };
    fputs(STUB_ENTER ":\n", out);
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        save(out, used[i]);
    fprintf(out,
            "\tmovl (%%r11), %%esi; movq %%fs:%ld, %%rax\n"
            "\tmovq %zu(%%rax), %%rcx; movq %%r11, %zu(%%rax)\n"
            "\tjrcxz 1f; subq %%r11, %%rcx\n"
            "1:\tmovl %%ecx, (%%r11); movl $0, 12(%%r11)\n"
            "\tmovslq 4(%%r11), %%rax; addq %%r11, %%rax; movl 8(%%r11), %%ecx\n"
            "\tmovabsq $%" PRIu64 ", %%rdx; jmp 3f\n"
            "2:\tsubl $8, %%ecx; movq %%rdx, (%%rax,%%rcx); movq $-1, 16(%%r11,%%rcx)\n"
            "3:\tcmpl %%esi, %%ecx; ja 2b; jmp 5f\n"
            "4:\tsubl $8, %%ecx; movq $0, 16(%%r11,%%rcx)\n"
            "5:\ttestl %%ecx, %%ecx; jg 4b\n",
            shadow_stubs_offset(host_variable()), offsetof(struct host, shadows),
            offsetof(struct host, shadows), UNSET_POINTER);
    for (size_t i = 0; i < sizeof used / sizeof *used; i++)
        restore(out, used[i]);
    fputs("\tmovq 8(%rbp), %r11\n", out); /* the caller may be a shim; this falls through */
}

static void write_clear_stub(FILE *out)
{
    const long spare = shadow_stubs_offset(&transfer_state.operand);
    fprintf(out,
            STUB_CLEAR_IF_FOREIGN ":\n\t.hidden __ehdr_start; .hidden _etext\n"
                                  "\tmovq %%r11, %%fs:%ld\n"
                                  "\tleaq __ehdr_start(%%rip), %%r11; cmpq %%fs:%ld, %%r11; ja 1f\n"
                                  "\tleaq _etext(%%rip), %%r11; cmpq %%fs:%ld, %%r11; ja 2f\n"
                                  "1:\n" STUB_CLEAR ":\n\txorps %%xmm15, %%xmm15\n",
            spare, spare, spare);
    for (size_t at = 0; at < sizeof transfer_state.shadows; at += sizeof(unset_bits))
        fprintf(out, "\tmovups %%xmm15, %%fs:%ld\n",
                shadow_stubs_offset((char *)&transfer_state.shadows + at));
    fputs("2:\tret\n", out);
}

/* A thunk leaves its frame and then jumps, with its arguments still in their registers. */
static void write_leave_stub(FILE *out)
{
    fprintf(out,
            STUB_LEAVE ":\n\tpushq %%rax; movl (%%r11), %%eax\n"
                       "\ttestl %%eax, %%eax; jz 1f; addq %%r11, %%rax\n"
                       "1:\tmovq %%fs:%ld, %%r11; movq %%rax, %zu(%%r11); popq %%rax; ret\n",
            shadow_stubs_offset(host_variable()), offsetof(struct host, shadows));
}

void shadow_stubs_write(FILE *out)
{
    fputs("\t.section .text.__h2oviz_shadows,\"ax\",@progbits\n", out);
    write_transfer_stub(out);
    write_enter_stub(out);
    write_clear_stub(out);
    write_leave_stub(out);
}
