/* What the names and lines of a whole program seem to say, for a guess at its parts. */
#ifndef PROGRAM_LOADER_WORDS_H
#define PROGRAM_LOADER_WORDS_H

#include <stdbool.h>

#define MOLECULE "mol[^ ]{1,2}cul" /* its "e" may have an accent */
#define MOLECULE_WORDS MOLECULE "|water|h2[o0]"

/* Whether an extended regular expression in lower case matches the text in either case. */
bool words_say(const char *text, const char *words);

/* Whether only the atom that completes a molecule seems to reach the line. */
bool words_complete_molecule(const char *text, int line);

bool words_speak_of_bonds(const char *text);

/* Whether a function of this name could be where atoms bond. */
bool words_may_name_bond(const char *function);

#endif
