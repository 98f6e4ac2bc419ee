/* UTF-8 text: counting it, making it safe to print, and collecting it in memory. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>
#include <stdio.h>

/* Text copied from a slide or a web page often has these for spaces. */
#define NO_BREAK_SPACE "\u00a0"

/* Whether this byte of UTF-8 is inside a character, and not its first. */
static inline bool text_is_continuation(char byte)
{
    return ((unsigned char)byte & 0xc0U) == 0x80;
}

/* Characters, not bytes, in the first `size` bytes of UTF-8. A NUL is not counted. */
size_t text_characters(const char *text, size_t size);

bool text_starts_with(const char *text, const char *start);

/* Whether the `length` bytes at `word` are one of `words`, which have spaces between them. */
bool text_has_word(const char *words, const char *word, size_t length);

/* Format onto the end of the string in a buffer of `size` bytes. What does not fit is dropped. */
void text_append(char *text, size_t size, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Rewrite in place as valid UTF-8 that a terminal will not act on: control characters (C0, C1,
 * bidirectional overrides) and stray bytes become '?'. Newlines stay, CRLF becomes one, and tabs
 * become spaces. */
void text_clean(char *text);

/* A copy in valid UTF-8: each stray byte is read as Latin-1, so that two strings of a solution
 * that differ still differ. The caller frees it. */
char *text_as_utf8(const char *text);

/* The text as one word of a shell command, quoted only if it must be. The caller frees it. */
char *text_for_shell(const char *text);

/* Whether the locale's text is UTF-8. */
bool text_is_unicode(void);

/* Write the cleaned text. */
void text_print(FILE *out, const char *text);

/* Use this for open_memstream(), which drops what it has no memory for and sets no error flag.
 * Here a write cannot fail: see memory.h. After fclose(), *text is NUL-terminated and the caller's
 * to free. */
FILE *text_stream(char **text, size_t *size);

#endif
