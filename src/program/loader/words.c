#include "program/loader/words.h"

#include <string.h>

#include "program/loader/source.h"

enum { LINE_SIZE = 256 };

#define BOND_WORDS "bond|release|react|combin|formed|creat|" MOLECULE_WORDS

bool words_say(const char *text, const char *words)
{
    char lower[LINE_SIZE] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    return source_line_matching(lower, words);
}

/* The line itself if it has an `if`, or else the one that it is indented under. */
static struct source_line header_of(const char *text, int line)
{
    struct source_line header = source_line(text, line);
    const size_t depth = strspn(header.text, " \t");
    if (source_line_matching(header.text, "\\b(if|else)\\b"))
        return header;
    while (--line > 0) {
        header = source_line(text, line);
        if (strspn(header.text, " \t") < depth &&
            source_line_matching(header.text, "^[ \t}]*[a-zA-Z_]"))
            break;
    }
    /* An `if` that is complete governs no later line. */
    return source_line_matching(header.text, "[;}][ \t]*$") ? (struct source_line){ "" } : header;
}

bool words_complete_molecule(const char *text, int line)
{
    const struct source_line header = header_of(text, line);
    return source_line_matching(header.text, "\\bif\\b.*(>= *2|> *1)\\b") ||
           (source_line_matching(header.text, "^[ \t}]*(if|else)\\b") &&
            words_say(source_line(text, line).text, MOLECULE_WORDS));
}

bool words_speak_of_bonds(const char *text)
{
    return words_say(text, BOND_WORDS) && !words_say(text, "wait|ready") &&
           (!words_say(text, "created") || words_say(text, MOLECULE_WORDS));
}

bool words_may_name_bond(const char *function)
{
    return words_say(function, BOND_WORDS) &&
           !words_say(function,
                      "wait|ready|creat(ed|e$|e_?thr)|thread|lock|mutex|sem|init|free|destroy|^__");
}
