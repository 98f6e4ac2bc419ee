/* Standard I/O, errno and exit. Output is discarded; reading input or exiting is a fault. */
#include <stdio.h>
#include <unistd.h>

#include "program/libc/shim.h"

/* What printf() returns. It is not counted: nothing is formatted. */
enum { PRINTED = 1 };

static int print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    shim_read_format(format, arguments, CALLER);
    va_end(arguments);
    return PRINTED;
}

static int print_to(const void *stream, const char *format, ...)
{
    (void)stream;
    va_list arguments;
    va_start(arguments, format);
    shim_read_format(format, arguments, CALLER);
    va_end(arguments);
    return PRINTED;
}

static int print_list(const char *format, va_list arguments)
{
    shim_read_format(format, arguments, CALLER);
    return PRINTED;
}

static int print_list_to(const void *stream, const char *format, va_list arguments)
{
    (void)stream;
    shim_read_format(format, arguments, CALLER);
    return PRINTED;
}

static int put_string(const char *text)
{
    shim_read_string(text, WHOLE_STRING, CALLER);
    return PRINTED;
}

static int put_character(int character)
{
    return (unsigned char)character;
}

static size_t put_items(const void *items, size_t size, size_t count)
{
    shim_read(items, size * count, CALLER);
    return count;
}

static ssize_t put_bytes(int descriptor, const void *bytes, size_t size)
{
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
        return shim_errno(EBADF);
    shim_read(bytes, size, CALLER);
    return (ssize_t)size;
}

static int *error_number(void)
{
    return &host_current()->error_number;
}

static void read_input(void)
{
    shim_fault(CALLER, "reads standard input");
}

static void exit_process(int status)
{
    char words[32];
    snprintf(words, sizeof words, "calls exit(%d)", status);
    shim_fault(CALLER, words);
}

static void abort_process(void)
{
    shim_fault(CALLER, "calls abort()");
}

static void fail_assertion(const char *condition, const char *file, int line)
{
    (void)file;
    fault_raise(CALLER, "fails an assertion at line %d: %s", line, condition);
}

const struct shim process_shims[] = {
    SHIM("printf", print),
    SHIM("fprintf dprintf", print_to),
    SHIM("vprintf", print_list),
    SHIM("vfprintf", print_list_to),
    SHIM("puts fputs", put_string),
    SHIM("putchar putc fputc", put_character),
    SHIM("fwrite", put_items),
    SHIM("write", put_bytes),
    SHIM("perror fflush setbuf setvbuf", shim_succeed),
    SHIM("__errno_location", error_number),
    SHIM("getchar getc fgetc fgets gets getline fread read scanf fscanf __isoc99_scanf "
         "__isoc99_fscanf __isoc23_scanf __isoc23_fscanf",
         read_input),
    SHIM("exit _exit _Exit quick_exit", exit_process),
    SHIM("abort", abort_process),
    SHIM("__assert_fail", fail_assertion),
    { 0 },
};
