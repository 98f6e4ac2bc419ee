#include "base/text.h"

#include <ctype.h>
#include <langinfo.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* The length of the UTF-8 character at `bytes`, or 0. mbrtowc() would depend on the locale. */
static size_t decode(const unsigned char *bytes, uint32_t *code)
{
    static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
    size_t length = 0;
    while (bytes[0] & (0x80U >> length))
        length++;
    *code = bytes[0] & (0x7fU >> length);
    if (length == 0)
        return 1;
    if (length == 1 || length > 4)
        return 0;
    for (size_t i = 1; i < length; i++) {
        if (!text_is_continuation((char)bytes[i]))
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

size_t text_characters(const char *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] && !text_is_continuation(text[i]);
    return count;
}

bool text_starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool text_has_word(const char *words, const char *word, size_t length)
{
    for (; *(words += strspn(words, " ")); words += strcspn(words, " "))
        if (strcspn(words, " ") == length && strncmp(words, word, length) == 0)
            return true;
    return false;
}

void text_append(char *text, size_t size, const char *format, ...)
{
    const size_t used = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + used, size - used, format, arguments);
    va_end(arguments);
}

static bool is_control(uint32_t code)
{
    return (code < ' ' && code != '\n') || (code >= 0x7f && code <= 0x9f) ||
           (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069) ||
           code == 0xfffe || code == 0xffff;
}

void text_clean(char *text)
{
    char *out = text;
    while (*text) {
        uint32_t code = 0;
        const size_t length = decode((const unsigned char *)text, &code);
        if (length && code == '\t') {
            *out++ = ' ';
        } else if (!length || is_control(code)) {
            if (text[0] != '\r' || text[1] != '\n')
                *out++ = '?';
        } else {
            memmove(out, text, length);
            out += length;
        }
        text += length ? length : 1;
    }
    *out = '\0';
}

char *text_as_utf8(const char *text)
{
    char *copy = memory_new(strlen(text) + 1, 2), *out = copy;
    while (*text) {
        uint32_t code = 0;
        const size_t length = decode((const unsigned char *)text, &code);
        if (length) {
            out = mempcpy(out, text, length);
            text += length;
        } else {
            const unsigned byte = (unsigned char)*text++;
            *out++ = (char)(0xc0U | byte >> 6U);
            *out++ = (char)(0x80U | (byte & 0x3fU));
        }
    }
    *out = '\0';
    return copy;
}

bool text_is_unicode(void)
{
    return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

void text_print(FILE *out, const char *text)
{
    char *copy = memory_copy(text, strlen(text) + 1);
    text_clean(copy);
    fputs(copy, out);
    free(copy);
}

struct stream {
    char **text;
    size_t *size;
    size_t capacity;
    bool growing; /* exit() flushes every stream, this one too if it is what ran out of memory */
};

static ssize_t stream_write(void *cookie, const char *bytes, size_t size)
{
    struct stream *stream = cookie;
    if (stream->growing)
        return 0;
    stream->growing = true;
    *stream->text = memory_reserve(*stream->text, &stream->capacity, *stream->size + size + 1, 1);
    stream->growing = false;
    memcpy(*stream->text + *stream->size, bytes, size);
    *stream->size += size;
    return (ssize_t)size;
}

static int stream_close(void *cookie)
{
    free(cookie);
    return 0;
}

FILE *text_stream(char **text, size_t *size)
{
    *text = memory_new(1, 1);
    *size = 0;
    const struct stream stream = { .text = text, .size = size, .capacity = 1 };
    const cookie_io_functions_t calls = { .write = stream_write, .close = stream_close };
    return memory_checked(fopencookie(memory_copy(&stream, sizeof stream), "w", calls));
}

char *text_for_shell(const char *text)
{
    bool plain = *text;
    for (const char *at = text; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("+,-./:@_", *at);
    if (plain)
        return memory_string(text);
    char *word;
    size_t size;
    FILE *out = text_stream(&word, &size);
    fputc('\'', out);
    for (const char *at = text; *at; at++)
        if (*at == '\'')
            fputs("'\\''", out);
        else
            fputc(*at, out);
    fputc('\'', out);
    fclose(out);
    return word;
}
