#include "base/number.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

bool number_parse(const char *text, uint64_t least, uint64_t most, uint64_t *value,
                  struct error *error)
{
    if (!*text || text[strspn(text, "0123456789")])
        return error_set(error, "expected a whole number in plain digits, not \"%.40s\"", text);
    errno = 0;
    const uintmax_t number = strtoumax(text, NULL, 10);
    if (errno || number < least || number > most)
        return error_set(error, "expected a number from %" PRIu64 " to %" PRIu64 ", not %.40s",
                         least, most, text);
    *value = number;
    return true;
}
