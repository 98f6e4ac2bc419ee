#include "ui/tui/draw/syntax.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static bool is_keyword(const char *word, size_t length)
{
    static const char *const keywords[] = {
        "bool",     "break",  "case",     "char",   "const",    "continue", "default",
        "do",       "else",   "enum",     "for",    "goto",     "if",       "int",
        "long",     "return", "sizeof",   "static", "struct",   "switch",   "typedef",
        "unsigned", "void",   "volatile", "while",  "auto",     "class",    "namespace",
        "new",      "delete", "private",  "public", "template", "this",     "using",
    };
    for (size_t i = 0; i < ARRAY_LEN(keywords); i++)
        if (strncmp(keywords[i], word, length) == 0 && keywords[i][length] == '\0')
            return true;
    return false;
}

static bool in_word(char byte)
{
    return byte == '_' || (unsigned char)byte > 0x7f || isalnum((unsigned char)byte);
}

static struct syntax_token comment_from(const char *text, size_t start, bool *in_comment)
{
    const size_t line = strcspn(text, "\n");
    const char *close = memmem(text + start, line - start, "*/", 2);
    *in_comment = !close;
    return (struct syntax_token){ SYNTAX_COMMENT, close ? (size_t)(close - text) + 2 : line };
}

static struct syntax_token quoted(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != '\n') {
        const char byte = text[length++];
        if (byte == *text)
            break;
        if (byte == '\\' && text[length] && text[length] != '\n')
            length++;
    }
    return (struct syntax_token){ SYNTAX_LITERAL, length };
}

struct syntax_token syntax_token(const char *text, bool *in_comment)
{
    if (*in_comment)
        return comment_from(text, 0, in_comment);
    if (text[0] == '/' && text[1] == '*')
        return comment_from(text, 2, in_comment);
    if (text[0] == '/' && text[1] == '/')
        return (struct syntax_token){ SYNTAX_COMMENT, strcspn(text, "\n") };
    if (*text == '"' || *text == '\'')
        return quoted(text);
    if (*text == ' ')
        return (struct syntax_token){ SYNTAX_PLAIN, strspn(text, " ") };
    if (*text != '#' && !in_word(*text))
        return (struct syntax_token){ SYNTAX_PLAIN, 1 };

    size_t length = 1;
    while (in_word(text[length]))
        length++;
    if (*text == '#' || is_keyword(text, length))
        return (struct syntax_token){ SYNTAX_KEYWORD, length };
    if (isdigit((unsigned char)*text))
        return (struct syntax_token){ SYNTAX_LITERAL, length };
    return (struct syntax_token){ text[length] == '(' ? SYNTAX_CALL : SYNTAX_PLAIN, length };
}

static struct syntax_token python_token(const char *text, bool *in_comment)
{
    static const char keywords[] =
        "False None True and as assert break class continue def del elif "
        "else except finally for from global if import in is lambda "
        "nonlocal not or pass raise return try while with yield";
    const size_t line = strcspn(text, "\n");
    if (text_starts_with(text, "\"\"\"") || text_starts_with(text, "'''")) {
        *in_comment = !*in_comment;
        return (struct syntax_token){ SYNTAX_COMMENT, 3 };
    }
    if (*in_comment)
        return (struct syntax_token){ SYNTAX_COMMENT, 1 + strcspn(text + 1, "\"'\n") };
    if (*text == '#')
        return (struct syntax_token){ SYNTAX_COMMENT, line };
    if (*text == '/')
        return (struct syntax_token){ SYNTAX_PLAIN, 1 };
    struct syntax_token token = syntax_token(text, in_comment);
    if (text_has_word(keywords, text, token.length) && in_word(*text))
        token.kind = SYNTAX_KEYWORD;
    else if (token.kind == SYNTAX_KEYWORD)
        token.kind = text[token.length] == '(' ? SYNTAX_CALL : SYNTAX_PLAIN;
    return token;
}

syntax_reader *syntax_for(const char *name)
{
    const char *extension = name ? strrchr(name, '.') : NULL;
    return extension && strcmp(extension, ".py") == 0 ? python_token : syntax_token;
}
