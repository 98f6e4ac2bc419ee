/* A file or a pipe as UTF-8, a piece at a time, whether it came as UTF-8 or as marked UTF-16. */
#ifndef CLI_CHECK_INPUT_H
#define CLI_CHECK_INPUT_H

#include <stdatomic.h>
#include <stddef.h>

#include "base/error.h"

enum input_state { INPUT_MORE, INPUT_ENDED, INPUT_STOPPED, INPUT_FAILED };

struct input;

/* The descriptor stays the caller's. Once *stop is set, reading ends as INPUT_STOPPED. */
struct input *input_new(int descriptor, const atomic_bool *stop);
void input_free(struct input *input);

/* The next whole characters, valid until the next call. In every state there may be some: on
 * failure, those before the fault. Call again only after INPUT_MORE. */
enum input_state input_read(struct input *input, const char **text, size_t *size,
                            struct error *error);

#endif
