/* In C++ a random number or a measured time has the type __chance, which cannot become a plain
 * number (see languages/cpp/README.md). This gives that type to the variables, parameters, results
 * and casts that seem to hold one, so that `int delay = rand() % 9` can be slept for.
 *
 * It only guesses, from names. A wrong guess either way converts a __chance, and is a refusal. */
#ifndef PROGRAM_LOADER_CPP_CHANCE_H
#define PROGRAM_LOADER_CPP_CHANCE_H

/* `code` is from cpp_outline_code(). The result has the same lines, and is the caller's to free. */
char *cpp_chance_retype(const char *code, const char *source);

#endif
