#include "ui/scene/phrase.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"

__attribute__((format(printf, 2, 0))) static void append(struct scene_text *text,
                                                         const char *format, va_list arguments)
{
    size_t used = strlen(text->text);
    size_t room = sizeof text->text - used;
    if ((size_t)vsnprintf(text->text + used, room, format, arguments) < room)
        return;

    static const char ellipsis[] = "...";
    size_t cut = sizeof text->text - sizeof ellipsis;
    while (cut && text_is_continuation(text->text[cut]))
        cut--;
    memcpy(text->text + cut, ellipsis, sizeof ellipsis);
}

struct scene_text phrase(const char *format, ...)
{
    struct scene_text text = { "" };
    va_list arguments;
    va_start(arguments, format);
    append(&text, format, arguments);
    va_end(arguments);
    return text;
}

void phrase_add(struct scene_text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append(text, format, arguments);
    va_end(arguments);
}

struct actor_name phrase_name(const struct scene *scene, struct actor actor)
{
    return actor_name(scene_molecule(scene), actor);
}

static const char *separator(size_t index, size_t count)
{
    if (index == 0)
        return "";
    return index + 1 == count ? " and " : ", ";
}

struct scene_text phrase_names(const struct scene *scene, const struct actor *actors, size_t count)
{
    struct scene_text text = { "" };
    size_t named = count > NAMES_SHOWN + 1 ? NAMES_SHOWN : count;
    for (size_t i = 0; i < named; i++)
        phrase_add(&text, "%s%s", separator(i, count), phrase_name(scene, actors[i]).text);
    if (named < count)
        phrase_add(&text, " and %zu more", count - named);
    return text;
}

static struct scene_text with_article(const char *word, const char *vowel_sounds)
{
    return phrase("%s %s", word[0] && strchr(vowel_sounds, word[0]) ? "an" : "a", word);
}

struct scene_text phrase_a_word(const char *word)
{
    return with_article(word, "aeiouAEIOU");
}

struct scene_text phrase_a_symbol(const char *symbol)
{
    return with_article(symbol, "AEFHILMNORSX");
}

/* Inflects the word that ends `length` bytes into the text. */
static struct scene_text with_s(const char *text, size_t length)
{
    const char *ending = "s";
    size_t kept = length;
    if (length >= 2) {
        char last = text[length - 1];
        char before = text[length - 2];
        if (strchr("sxz", last) || (last == 'h' && strchr("cs", before))) {
            ending = "es";
        } else if (last == 'y' && !strchr("aeiou", before)) {
            ending = "ies";
            kept--;
        }
    }
    return phrase("%.*s%s%s", (int)kept, text, ending, text + length);
}

struct scene_text phrase_verb_s(const char *verb)
{
    return with_s(verb, strcspn(verb, " "));
}

struct scene_text phrase_plural(const char *noun)
{
    return with_s(noun, strlen(noun));
}

bool scene_has_own_word(const struct scene *scene, int element)
{
    const char *symbol = scene_molecule(scene)->symbol[element], *chemical = element_name(symbol);
    const char *word = scene->words.element[element];
    return strcmp(word, symbol) != 0 && !(chemical && strcmp(word, chemical) == 0);
}

struct scene_text phrase_atoms(const struct scene *scene, int element, uint64_t count)
{
    const char *symbol = scene_molecule(scene)->symbol[element];
    const char *word = scene->words.element[element];
    if (!scene_has_own_word(scene, element))
        return count == 1 ? phrase_a_symbol(symbol) : phrase("%" PRIu64 " %s", count, symbol);
    if (count == 1)
        return phrase_a_word(word);
    return phrase("%" PRIu64 " %s", count, phrase_plural(word).text);
}

static bool holds_all(const uint8_t *need, const uint32_t *counts)
{
    for (int element = 0; element < MAX_ELEMENTS; element++)
        if (counts[element] > need[element])
            return false;
    return true;
}

/* Whether the atoms that would complete composition `need` would complete `other` too. */
static bool also_completes(const uint8_t *need, const uint8_t *other, const uint32_t *counts)
{
    for (int element = 0; element < MAX_ELEMENTS; element++)
        if (other[element] > need[element] && other[element] > counts[element])
            return false;
    return true;
}

/* Another composition lacks less than this one, or lacks the same and comes first. */
static bool is_dominated(const struct molecule *molecule, int index, const uint32_t *counts)
{
    const uint8_t *need = molecule->need[index];
    for (int i = 0; i < molecule->compositions; i++)
        if (also_completes(need, molecule->need[i], counts) &&
            (i < index || !also_completes(molecule->need[i], need, counts)))
            return true;
    return false;
}

static struct scene_text missing_atoms(const struct scene *scene, const uint8_t *need,
                                       const uint32_t *counts)
{
    int missing[MAX_ELEMENTS];
    size_t kinds = 0;
    for (int element = 0; element < MAX_ELEMENTS; element++)
        if (counts[element] < need[element])
            missing[kinds++] = element;

    struct scene_text text = { "" };
    for (size_t i = 0; i < kinds; i++)
        phrase_add(&text, "%s%s", separator(i, kinds),
                   phrase_atoms(scene, missing[i], need[missing[i]] - counts[missing[i]]).text);
    return text;
}

struct scene_text phrase_lack(const struct scene *scene, const uint32_t counts[MAX_ELEMENTS],
                              bool all)
{
    const struct molecule *molecule = scene_molecule(scene);
    struct scene_text text = { "" };
    for (int i = 0; i < molecule->compositions; i++)
        if (all ? holds_all(molecule->need[i], counts) : !is_dominated(molecule, i, counts))
            phrase_add(&text, "%s%s", text.text[0] ? ", or " : "",
                       missing_atoms(scene, molecule->need[i], counts).text);
    return text;
}

static const char *kind_used_by(enum op op)
{
    if (op_uses_rwlock(op))
        return "reader-writer lock";
    switch (op) {
    case OP_SEM_WAIT:
    case OP_SEM_TRYWAIT:
    case OP_SEM_POST:
    case OP_SEM_GETVALUE:
        return "semaphore";
    case OP_LOCK:
    case OP_TRYLOCK:
    case OP_UNLOCK:
    case OP_RELOCK:
        return "lock";
    case OP_COND_WAIT:
    case OP_SIGNAL:
    case OP_BROADCAST:
        return "condition variable";
    case OP_BARRIER_WAIT:
    case OP_BARRIER_OPEN:
    case OP_BARRIER_RETURN:
        return "barrier";
    default:
        return "variable";
    }
}

struct scene_text phrase_object(const struct scene *scene, enum op op, int part, const char *name)
{
    const struct scene_part *shown = scene_part(scene, part);
    if (!shown && !name)
        return phrase("a %s", kind_used_by(op));
    if (!shown && strchr(name, ' ')) /* "node.ready of H1", or a description */
        return phrase("%s", name);
    if (!shown)
        return phrase("\"%s\"", name);
    if (!role_is_counter(shown->role) && (op == OP_READ || op == OP_WRITE || op == OP_ATOMIC))
        return phrase("the memory of \"%s\"", shown->name);
    if (shown->role == PART_GATE && shown->element != NO_ELEMENT)
        return phrase("the %s gate", scene_molecule(scene)->symbol[shown->element]);
    if (shown->role != PART_LOCK && shown->role != PART_BARRIER)
        return phrase("\"%s\"", shown->name);

    const char *kind = shown->role == PART_LOCK ? "lock" : "barrier";
    if (part_count_role(scene, shown->role) == 1)
        return phrase("the %s", kind);
    return phrase("%s \"%s\"", kind, shown->name);
}

const char *phrase_bond(const struct scene *scene)
{
    return strcmp(scene->words.group, "molecule") == 0 ? "bond" : "join";
}
