#include "cli/check/input.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <yaml.h>

#include "base/memory.h"

/* The decoder that scenarios go through. libyaml exports it, though yaml.h leaves it out: it fills
 * parser->buffer with at least `length` characters, and puts a NUL after the last of the input. */
int yaml_parser_update_buffer(yaml_parser_t *parser, size_t length);

struct input {
    yaml_parser_t parser;
    int descriptor;
    int fault; /* an errno */
    const atomic_bool *stop;
};

/* poll() comes first because a signal always ends it, where read() would start again. */
static int read_bytes(void *context, unsigned char *bytes, size_t room, size_t *size)
{
    struct input *input = context;
    struct pollfd ready = { .fd = input->descriptor, .events = POLLIN };
    while (!*input->stop) {
        const ssize_t got = poll(&ready, 1, -1) < 0 ? -1 : read(input->descriptor, bytes, room);
        if (got >= 0) {
            *size = (size_t)got;
            return 1;
        }
        if (errno != EINTR && errno != EAGAIN) {
            input->fault = errno;
            break;
        }
    }
    return 0;
}

struct input *input_new(int descriptor, const atomic_bool *stop)
{
    struct input *input = memory_new(1, sizeof *input);
    input->descriptor = descriptor;
    input->stop = stop;
    memory_checked(yaml_parser_initialize(&input->parser) ? input : NULL);
    yaml_parser_set_input(&input->parser, read_bytes, input);
    return input;
}

void input_free(struct input *input)
{
    yaml_parser_delete(&input->parser);
    free(input);
}

enum input_state input_read(struct input *input, const char **text, size_t *size,
                            struct error *error)
{
    yaml_parser_t *parser = &input->parser;
    parser->buffer.pointer = parser->buffer.last;
    parser->unread = 0;
    const bool decoded = yaml_parser_update_buffer(parser, 1);
    *text = (const char *)parser->buffer.pointer;
    *size = strnlen(*text, (size_t)(parser->buffer.last - parser->buffer.pointer));
    if (*input->stop)
        return INPUT_STOPPED;
    if (decoded)
        return parser->eof ? INPUT_ENDED : INPUT_MORE;
    if (input->fault)
        error_set(error, "cannot read: %s", strerror(input->fault));
    else
        error_set(error, "%s; check reads UTF-8, or UTF-16 with a byte order mark, without colours",
                  parser->problem);
    return INPUT_FAILED;
}
