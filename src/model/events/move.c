#include "model/events/move.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "base/duration.h"
#include "base/number.h"

bool actor_parse(struct actor *actor, const struct molecule *molecule, const char *text,
                 struct error *error)
{
    char prefix[sizeof "Thread"];
    const size_t length = strcspn(text, "0123456789");
    uint64_t number = 0;
    if (!length || length >= sizeof prefix ||
        !number_parse(text + length, 1, UINT32_MAX, &number, error))
        return error_set(error, "expected a thread such as %s1, not \"%.40s\"", molecule->symbol[0],
                         text);

    snprintf(prefix, sizeof prefix, "%.*s", (int)length, text);
    int element = molecule_element(molecule, prefix);
    if (element < 0 && strcasecmp(prefix, "T") != 0 && strcasecmp(prefix, "Thread") != 0)
        return molecule_find(molecule, prefix, error) >= 0;
    if (element < 0)
        element = NO_ELEMENT;
    *actor = (struct actor){ .number = (uint32_t)number, .element = (int8_t)element };
    return true;
}

/* Ends the text at `mark`, and returns what followed it; NULL if it is not there. */
static char *cut(char *text, char mark)
{
    char *found = strchr(text, mark);
    if (!found)
        return NULL;
    *found = '\0';
    return found + 1;
}

bool move_parse(struct move *move, const struct molecule *molecule, const char *text,
                struct error *error)
{
    struct move_text copy;
    size_t length = 0;
    for (const char *next = text; *next; next++) {
        if (length == sizeof copy.text - 1)
            return error_set(error, "\"%.40s\" is too long for one step", text);
        /* A space between digits stays, to be refused: "H1 2" is not H12. */
        if (*next != ' ' || (length && isdigit((unsigned char)copy.text[length - 1]) &&
                             isdigit((unsigned char)next[1])))
            copy.text[length++] = *next;
    }
    copy.text[length] = '\0';

    *move = (struct move){ .kind = MOVE_STEP, .micros = MOVE_UNTIMED };
    const char *clock = cut(copy.text, '@');
    if (clock && !duration_parse_clock(clock, &move->micros, error))
        return false;
    if (strcasecmp(copy.text, "close") == 0) {
        move->kind = MOVE_CLOSE;
        return true;
    }
    if (strcasecmp(copy.text, "rest") == 0) {
        move->kind = MOVE_REST;
        return true;
    }
    const char *after_tilde = cut(copy.text, '~');
    const char *sleeper = cut(copy.text, '>');
    if (after_tilde && (*after_tilde || sleeper))
        return error_set(error, "a spurious wake-up is one thread and a \"~\", not \"%s\"", text);
    if (after_tilde)
        move->kind = MOVE_SPURIOUS;
    return actor_parse(&move->thread, molecule, copy.text, error) &&
           (!sleeper || actor_parse(&move->sleeper, molecule, sleeper, error));
}

struct move_text move_format(const struct molecule *molecule, const struct move *move)
{
    struct move_text out;
    const char *word = move->kind == MOVE_CLOSE ? "close" : "rest";
    char *end =
        stpcpy(out.text, move->kind >= MOVE_CLOSE ? word : actor_name(molecule, move->thread).text);
    if (move->kind == MOVE_SPURIOUS)
        end = stpcpy(end, "~");
    if (move->kind == MOVE_STEP && move->sleeper.number)
        end = stpcpy(stpcpy(end, ">"), actor_name(molecule, move->sleeper).text);
    if (move->micros != MOVE_UNTIMED)
        stpcpy(stpcpy(end, "@"), duration_format(move->micros).text);
    return out;
}
