/* Streams and logs. What is written is read, and then discarded. */
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "program/libc/bonds.h"
#include "program/libc/heap.h"
#include "program/libc/main_thread.h"

/* What glibc's fputs() returns, and in version 1 every call that prints. */
enum { PRINTED = 1 };

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2, LOG_DESCRIPTOR = 3 };

struct file_stream {
    char in_use;
    pthread_mutex_t lock;
};

static bool is_standard(const void *stream)
{
    return (uintptr_t)stream - (uintptr_t)shim_streams < sizeof shim_streams;
}

/* A file's stream is a block that each use reads and fclose() frees, so the two can race. */
static void use_stream(const void *stream, int line)
{
    if (is_standard(stream) || loaded.version_1)
        return;
    if ((uintptr_t)stream < NULL_PAGE)
        shim_fault(line, "has a segmentation fault: it takes a null pointer for a stream");
    if (heap_judge(stream, 1) == HEAP_FREED)
        shim_fault(line, "uses a stream that has been closed");
    shim_read(stream, 1, line);
}

/* A stream's lock is a recursive mutex. */
static int use_lock(enum op op, const void *stream, int line)
{
    use_stream(stream, line);
    if (!loaded.stream_locks)
        return 0;
    pthread_mutex_t *lock = is_standard(stream)
                                ? &loaded.stream_locks[(const void *const *)stream - shim_streams]
                                : &((struct file_stream *)stream)->lock;
    return host_call(op, lock, NULL, 0, NULL, line);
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

/* Reads what is printed, and returns its length. */
static int measure(const char *format, va_list arguments, int line)
{
    shim_read_format(format, arguments, line);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    return loaded.version_1 ? PRINTED : vsnprintf(NULL, 0, format, arguments);
#pragma GCC diagnostic pop
}

static int print_formatted(const void *stream, const char *format, va_list arguments, int line)
{
    const int length = measure(format, arguments, line);
    output(stream, line);
    return length;
}

static int print(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print_formatted(&shim_streams[STANDARD_OUTPUT], format, arguments, CALLER);
    va_end(arguments);
    return length;
}

static int print_to(const void *stream, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = print_formatted(stream, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

static int print_to_descriptor(int descriptor, const char *format, ...)
{
    (void)descriptor;
    va_list arguments;
    va_start(arguments, format);
    const int length = measure(format, arguments, CALLER);
    va_end(arguments);
    bonds_at_output(CALLER);
    return length;
}

static int print_list_to_descriptor(int descriptor, const char *format, va_list arguments)
{
    (void)descriptor;
    const int length = measure(format, arguments, CALLER);
    bonds_at_output(CALLER);
    return length;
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
    const size_t length = shim_read_string(text, WHOLE_STRING, CALLER);
    output(&shim_streams[STANDARD_OUTPUT], CALLER);
    return loaded.version_1 ? PRINTED : (int)length + 1;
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

static void print_error(const char *text)
{
    if (text && !loaded.version_1)
        shim_read_string(text, WHOLE_STRING, CALLER);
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
    struct file_stream *stream = heap_allocate_zeroed(sizeof *stream);
    if (loaded.stream_locks)
        host_prepare(OBJECT_MUTEX, &stream->lock, PTHREAD_MUTEX_RECURSIVE);
    return stream;
}

static int close_file(void *stream)
{
    if (is_standard(stream) || loaded.version_1 || main_thread_keeps(stream, CALLER))
        return 0;
    use_stream(stream, CALLER);
    heap_free(stream, CALLER);
    return 0;
}

static int open_descriptor(const char *path, int flags)
{
    shim_read_string(path, WHOLE_STRING, CALLER);
    if ((flags & O_ACCMODE) != O_WRONLY || flags & O_EXCL)
        fault_limit("opens a file for more than a log, which cannot be modelled");
    return LOG_DESCRIPTOR;
}

static int descriptor_of(const void *stream)
{
    return stream == &shim_streams[STANDARD_ERROR] ? STDERR_FILENO : STDOUT_FILENO;
}

static ssize_t put_bytes(int descriptor, const void *bytes, size_t size)
{
    if (descriptor < STDOUT_FILENO || descriptor > LOG_DESCRIPTOR)
        return shim_errno(EBADF);
    shim_read(bytes, size, CALLER);
    bonds_at_output(CALLER);
    return (ssize_t)size;
}

static void report_error(int status, int number, const char *format, ...)
{
    (void)number;
    va_list arguments;
    va_start(arguments, format);
    print_formatted(&shim_streams[STANDARD_ERROR], format, arguments, CALLER);
    va_end(arguments);
    if (status)
        shim_exit(status, CALLER);
}

static void complain(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (format)
        print_formatted(&shim_streams[STANDARD_ERROR], format, arguments, CALLER);
    va_end(arguments);
}

const struct shim output_shims[] = {
    SHIM("printf", print),
    SHIM("fprintf", print_to),
    SHIM("dprintf syslog", print_to_descriptor),
    SHIM("vdprintf vsyslog", print_list_to_descriptor),
    SHIM("error", report_error),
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
    SHIM("fclose", close_file),
    SHIM("open open64", open_descriptor),
    SHIM("fileno", descriptor_of),
    SHIM("setbuf setvbuf setlinebuf fflush_unlocked close ferror fsync isatty openlog "
         "closelog",
         shim_succeed),
    { 0 },
};
