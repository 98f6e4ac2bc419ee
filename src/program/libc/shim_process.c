/* Standard I/O, errno and exit. Output is discarded; reading input or exiting is a fault. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "program/libc/bonds.h"
#include "program/libc/main_thread.h"

/* What printf() returns. It is not counted: nothing is formatted. */
enum { PRINTED = 1 };

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };

/* A stream's lock is a recursive mutex. The files that a solution opens all share standard input's.
 */
static int use_lock(enum op op, const void *stream, int line)
{
    if (!loaded.stream_locks)
        return 0;
    const size_t index = stream == &shim_streams[STANDARD_OUTPUT]  ? STANDARD_OUTPUT
                         : stream == &shim_streams[STANDARD_ERROR] ? STANDARD_ERROR
                                                                   : 0;
    return host_call(op, &loaded.stream_locks[index], NULL, 0, NULL, line);
}

static void lock_stream(const void *stream)
{
    use_lock(OP_LOCK, stream, CALLER);
}

static int try_stream(const void *stream)
{
    return use_lock(OP_TRYLOCK, stream, CALLER);
}

static void unlock_stream(const void *stream)
{
    use_lock(OP_UNLOCK, stream, CALLER);
}

/* Output waits while another thread holds the stream with flockfile(). */
static void await_stream(const void *stream, int line)
{
    use_lock(OP_LOCK, stream, line);
    use_lock(OP_UNLOCK, stream, line);
}

static int output(const void *stream, int line)
{
    await_stream(stream, line);
    bonds_at_output(line);
    return PRINTED;
}

static int print_formatted(const void *stream, const char *format, va_list arguments, int line)
{
    shim_read_format(format, arguments, line);
    return output(stream, line);
}

static int print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(&shim_streams[STANDARD_OUTPUT], format, arguments, CALLER);
    va_end(arguments);
    return PRINTED;
}

static int print_to(const void *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_formatted(stream, format, arguments, CALLER);
    va_end(arguments);
    return PRINTED;
}

static int print_to_descriptor(int descriptor, const char *format, ...)
{
    (void)descriptor;
    va_list arguments;
    va_start(arguments, format);
    shim_read_format(format, arguments, CALLER);
    va_end(arguments);
    bonds_at_output(CALLER);
    return PRINTED;
}

static int print_list(const char *format, va_list arguments)
{
    return print_formatted(&shim_streams[STANDARD_OUTPUT], format, arguments, CALLER);
}

static int print_list_to(const void *stream, const char *format, va_list arguments)
{
    return print_formatted(stream, format, arguments, CALLER);
}

static int put_line(const char *text)
{
    shim_read_string(text, WHOLE_STRING, CALLER);
    return output(&shim_streams[STANDARD_OUTPUT], CALLER);
}

static int put_string(const char *text, const void *stream)
{
    shim_read_string(text, WHOLE_STRING, CALLER);
    return output(stream, CALLER);
}

static int put_string_unlocked(const char *text)
{
    shim_read_string(text, WHOLE_STRING, CALLER);
    return PRINTED;
}

static int put_character_unlocked(int character)
{
    return (unsigned char)character;
}

static int put_character(int character)
{
    output(&shim_streams[STANDARD_OUTPUT], CALLER);
    return (unsigned char)character;
}

static int put_character_to(int character, const void *stream)
{
    output(stream, CALLER);
    return (unsigned char)character;
}

static size_t put_items(const void *items, size_t size, size_t count, const void *stream)
{
    shim_read(items, size * count, CALLER);
    output(stream, CALLER);
    return count;
}

static void print_error(void)
{
    await_stream(&shim_streams[STANDARD_ERROR], CALLER);
}

static int flush(const void *stream)
{
    await_stream(stream ? stream : &shim_streams[STANDARD_OUTPUT], CALLER);
    return 0;
}

/* No file is made: a log is output like any other. */
static const void *open_file(const char *path, const char *mode)
{
    shim_read_string(path, WHOLE_STRING, CALLER);
    shim_read_string(mode, WHOLE_STRING, CALLER);
    if (*mode == 'r')
        fault_limit("opens a file to read it, which cannot be modelled");
    return &shim_streams[0];
}

static int descriptor_of(const void *stream)
{
    return stream == &shim_streams[STANDARD_ERROR] ? STDERR_FILENO : STDOUT_FILENO;
}

static ssize_t put_bytes(int descriptor, const void *bytes, size_t size)
{
    if (descriptor != STDOUT_FILENO && descriptor != STDERR_FILENO)
        return shim_errno(EBADF);
    shim_read(bytes, size, CALLER);
    bonds_at_output(CALLER);
    return (ssize_t)size;
}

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

static void exit_process(int status)
{
    main_thread_before(MAIN_ENDS);
    char words[32];
    snprintf(words, sizeof words, "calls exit(%d)", status);
    shim_fault(CALLER, words);
}

static void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (format)
        print_formatted(&shim_streams[STANDARD_ERROR], format, arguments, CALLER);
    va_end(arguments);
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
    fault_raise(CALLER, "fails an assertion at line %d: %s", line, condition);
}

const struct shim process_shims[] = {
    SHIM("printf", print),
    SHIM("fprintf", print_to),
    SHIM("dprintf syslog", print_to_descriptor),
    SHIM("warn warnx", complain),
    SHIM("vprintf", print_list),
    SHIM("vfprintf", print_list_to),
    SHIM("puts", put_line),
    SHIM("fputs", put_string),
    SHIM("fputs_unlocked", put_string_unlocked),
    SHIM("putchar", put_character),
    SHIM("putc fputc", put_character_to),
    SHIM("putchar_unlocked putc_unlocked fputc_unlocked", put_character_unlocked),
    SHIM("fwrite", put_items),
    SHIM("write", put_bytes),
    SHIM("perror", print_error),
    SHIM("fflush", flush),
    SHIM("flockfile", lock_stream),
    SHIM("ftrylockfile", try_stream),
    SHIM("funlockfile", unlock_stream),
    SHIM("fopen", open_file),
    SHIM("fileno", descriptor_of),
    SHIM("setbuf setvbuf setlinebuf fflush_unlocked fclose ferror isatty atexit openlog closelog",
         shim_succeed),
    SHIM("__errno_location", error_number),
    SHIM("getchar getc fgetc fgets gets getline fread read fscanf "
         "__isoc99_fscanf __isoc23_fscanf",
         read_input),
    SHIM("scanf __isoc99_scanf __isoc23_scanf", scan),
    SHIM("exit _exit _Exit quick_exit err errx verr verrx", exit_process),
    SHIM("abort", abort_process),
    SHIM("__assert_fail", fail_assertion),
    { 0 },
};
