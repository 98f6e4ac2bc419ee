/* Where a C++ file declares a function, which must be known before it can be compiled. The compiler
 * then checks the answer, since the code that calls the function is written from it. */
#ifndef PROGRAM_LOADER_CPP_OUTLINE_H
#define PROGRAM_LOADER_CPP_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>

struct cpp_declaration {
    bool is_member;
    bool has_rival;         /* another class or namespace has one too */
    char scope[200];        /* "lab::H2O"; empty if it is global */
    const char *parameters; /* the opening parenthesis; NULL if there is no such function */
};

/* The source with its comments and the insides of its literals blanked, for the caller to free. */
char *cpp_outline_code(const char *source);

/* A member of that name, of H2O if it has one, or else another function. `code` is from the above.
 */
struct cpp_declaration cpp_outline_find(const char *code, const char *function);

/* "H2O", of the scope "lab::H2O". */
const char *cpp_outline_last_name(const char *scope);

/* Make mere declarations, in both texts, of main() and the functions that only it leads to, which
 * may use any library. A mistake here is an undefined function, and so a refusal. */
void cpp_outline_drop_unused(char *code, char *source, const char *kept);

/* Whether its last parameter appears only as a whole item of `cout <<` or printf(). */
bool cpp_outline_only_prints(struct cpp_declaration function);

#endif
