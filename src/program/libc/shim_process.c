/* errno, standard input and exit. To read input or to exit is a fault, except in main(). */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/libc/main_thread.h"

static int *error_number(void)
{
    return &host_current()->error_number;
}

/* A main() that is the set-up may ask which atoms to make. */
static void begin_input(int line)
{
    if (!main_thread_is_caller())
        shim_fault(line, "reads standard input");
    main_thread_before(MAIN_READS);
}

static _Noreturn void refuse_input(void)
{
    fault_limit("reads more than numbers, words and lines in main(); name a set-up function with "
                "--setup");
}

static void give_text(char *target, const char *text, size_t most, int line)
{
    const size_t length = strnlen(text, most);
    shim_write(target, length + 1, line);
    *(char *)mempcpy(target, text, length) = '\0';
}

/* Makes one conversion, from after its "%". False at the end of the input. */
static bool scan_one(const char *format, void *target, int line)
{
    char *rest;
    const size_t width = strtoul(format, &rest, 10);
    if (*rest == 's') {
        give_text(target, main_thread_read_word(), width ? width : SIZE_MAX, line);
        return true;
    }
    if (*rest == 'c' && !width) {
        const int character = main_thread_read_character();
        if (character == EOF)
            return false;
        shim_write(target, 1, line);
        *(char *)target = (char)character;
        return true;
    }
    const size_t modifiers = strspn(rest, "lz");
    if (!rest[modifiers] || !strchr("diu", rest[modifiers]))
        refuse_input();
    shim_write(target, modifiers ? sizeof(long) : sizeof(int), line);
    if (modifiers)
        *(long *)target = main_thread_read_number();
    else
        *(int *)target = (int)main_thread_read_number();
    return true;
}

static int scan(const char *format, ...)
{
    begin_input(CALLER);
    va_list arguments;
    va_start(arguments, format);
    int count = 0;
    while ((format = strchr(format, '%')) && scan_one(++format, va_arg(arguments, void *), CALLER))
        count++;
    va_end(arguments);
    return format && !count ? EOF : count;
}

static int read_character(void)
{
    begin_input(CALLER);
    return main_thread_read_character();
}

static char *read_line(char *target, int size)
{
    begin_input(CALLER);
    const char *text = main_thread_read_line();
    if (size < 1 || !text)
        return NULL;
    char typed[32];
    snprintf(typed, sizeof typed, "%s\n", text);
    give_text(target, typed, (size_t)size - 1, CALLER);
    return target;
}

static void read_other(void)
{
    begin_input(CALLER);
    refuse_input();
}

void shim_exit(int status, int line)
{
    main_thread_before(MAIN_ENDS);
    char words[32];
    snprintf(words, sizeof words, "calls exit(%d)", status);
    shim_fault(line, words);
}

static void exit_process(int status)
{
    shim_exit(status, CALLER);
}

static void abort_process(void)
{
    main_thread_before(MAIN_ABORTS);
    shim_fault(CALLER, "calls abort()");
}

static void fail_assertion(const char *condition, const char *file, int line)
{
    (void)file;
    main_thread_before(MAIN_ABORTS);
    fault_raise(FAULT_CRASH, CALLER, "fails an assertion at line %d: %s", line, condition);
}

const struct shim process_shims[] = {
    SHIM("__errno_location", error_number),
    SHIM("getchar getc fgetc", read_character),
    SHIM("fgets", read_line),
    SHIM("gets getline fread read fscanf __isoc99_fscanf __isoc23_fscanf", read_other),
    SHIM("scanf __isoc99_scanf __isoc23_scanf", scan),
    SHIM("exit _exit _Exit quick_exit err errx verr verrx", exit_process),
    SHIM("atexit", shim_succeed),
    SHIM("abort", abort_process),
    SHIM("__assert_fail", fail_assertion),
    { 0 },
};
