/* Pieces of sentences. Each returns its text by value, to be used within one expression. */
#ifndef UI_SCENE_PHRASE_H
#define UI_SCENE_PHRASE_H

#include "ui/scene/state.h"

/* Text that does not fit is cut at a whole character. */
struct scene_text phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));
void phrase_add(struct scene_text *text, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

struct actor_name phrase_name(const struct scene *scene, struct actor actor);

/* "H1, H2 and O1", "H1, H2, H3 and 5 more". Reads up to NAMES_SHOWN + 1 of the `count`. */
struct scene_text phrase_names(const struct scene *scene, const struct actor *actors, size_t count);

/* "an H", "2 H"; where the scenario has its own words, "a rider", "2 riders". */
struct scene_text phrase_atoms(const struct scene *scene, int element, uint64_t count);

/* Each way to complete a group from these atoms with none to spare among the newcomers: "an H and
 * an O", "a hacker, or 2 serfs". Empty if they lack nothing. With `all`, every one of them must be
 * in the group; empty if they cannot. */
struct scene_text phrase_lack(const struct scene *scene, const uint32_t counts[MAX_ELEMENTS],
                              bool all);

/* What a call acts on: "the H gate", "the lock", "barrier \"bonded\"", "node.lock of H1". */
struct scene_text phrase_object(const struct scene *scene, enum op op, int part, const char *name);

/* "a hydrogen", "an oxygen"; and by the sound of its first letter, "an H", "a C". */
struct scene_text phrase_a_word(const char *word);
struct scene_text phrase_a_symbol(const char *symbol);

/* "drives", "crosses", "carries", "rows across"; the same endings make a noun plural. */
struct scene_text phrase_verb_s(const char *verb);
struct scene_text phrase_plural(const char *noun);

/* Atoms "bond" into a molecule, and "join" any other kind of group. */
const char *phrase_bond(const struct scene *scene);

#endif
