#include "base/error.h"

#include <string.h>

bool error_set(struct error *error, const char *format, ...)
{
    FORMAT_ARGUMENTS(error->text, format);
    error->kind = ERROR_INPUT;
    return false;
}

bool error_limit(struct error *error, const char *format, ...)
{
    FORMAT_ARGUMENTS(error->text, format);
    error->kind = ERROR_LIMIT;
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    const struct error cause = *error;
    FORMAT_ARGUMENTS(error->text, format);
    const size_t used = strlen(error->text);
    const size_t kept = strnlen(cause.text, sizeof error->text - used - 1);
    memcpy(error->text + used, cause.text, kept);
    error->text[used + kept] = '\0';
    return false;
}
