#include "ui/export/keyless.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

/* A stop that follows a space is the name of a key, and ends nothing. */
static char *next_sentence(char *sentence)
{
    char *at = sentence + 1;
    while (*at && !(strchr(".?!", *at) && at[-1] != ' ' && isspace((unsigned char)at[1])))
        at++;
    return *at ? at + 1 + strspn(at + 1, " \n") : at;
}

bool keyless_cut(char **text)
{
    bool cut = false;
    for (char *at = *text; at && *at;) {
        char *next = next_sentence(at);
        if (text_starts_with(at, "Press ")) {
            memmove(at, next, strlen(next) + 1);
            cut = true;
        } else {
            at = next;
        }
    }
    if (!cut)
        return false;
    for (size_t end = strlen(*text); end && isspace((unsigned char)(*text)[end - 1]);)
        (*text)[--end] = '\0';
    if (!**text) {
        free(*text);
        *text = NULL;
    }
    return true;
}

bool keyless_rewrite(struct scenario *scenario)
{
    bool cut = keyless_cut(&scenario->description);
    for (size_t i = 0; i < scenario->batch_count; i++)
        cut |= keyless_cut(&scenario->batches[i].note);
    size_t kept = 0;
    for (size_t i = 0; i < scenario->note_count; i++) {
        struct timed_note note = scenario->notes[i];
        if (!note.question.ask) /* a question must keep a reason */
            cut |= keyless_cut(&note.text);
        if (note.text)
            scenario->notes[kept++] = note;
    }
    scenario->note_count = kept;
    return cut;
}
