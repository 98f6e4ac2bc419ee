/* errno, standard input and exit. To read input or to exit is a fault, except in main(). */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "program/libc/main_thread.h"

static int *error_number(void)
{
    return &host_current()->error_number;
}

/* Makes one conversion, from after its "%". False if it is of neither a whole number nor a word. */
static bool scan_one(const char *format, void *target, int line)
{
    char *rest;
    const size_t width = strtoul(format, &rest, 10);
    if (*rest == 's') {
        const char *word = main_thread_read_word();
        const size_t length = width ? strnlen(word, width) : strlen(word);
        shim_write(target, length + 1, line);
        *(char *)mempcpy(target, word, length) = '\0';
        return true;
    }
    const size_t modifiers = strspn(rest, "lz");
    if (!rest[modifiers] || !strchr("diu", rest[modifiers]))
        return false;
    shim_write(target, modifiers ? sizeof(long) : sizeof(int), line);
    if (modifiers)
        *(long *)target = main_thread_read_number();
    else
        *(int *)target = (int)main_thread_read_number();
    return true;
}

/* A main() that is the set-up may ask which atoms to make. */
static int scan(const char *format, ...)
{
    if (!main_thread_is_caller())
        shim_fault(CALLER, "reads standard input");
    va_list arguments;
    va_start(arguments, format);
    int count = 0;
    for (; (format = strchr(format, '%')); count++)
        if (!scan_one(++format, va_arg(arguments, void *), CALLER))
            fault_limit("reads more than numbers and words in main(); name a set-up function with "
                        "--setup");
    va_end(arguments);
    return count;
}

static void read_input(void)
{
    main_thread_before(MAIN_ENDS);
    shim_fault(CALLER, "reads standard input");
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
    SHIM("getchar getc fgetc fgets gets getline fread read fscanf "
         "__isoc99_fscanf __isoc23_fscanf",
         read_input),
    SHIM("scanf __isoc99_scanf __isoc23_scanf", scan),
    SHIM("exit _exit _Exit quick_exit err errx verr verrx", exit_process),
    SHIM("atexit", shim_succeed),
    SHIM("abort", abort_process),
    SHIM("__assert_fail", fail_assertion),
    { 0 },
};
