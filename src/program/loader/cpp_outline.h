/* Where a C++ file declares a function, which must be known before it can be compiled. The compiler
 * then checks the answer, since the code that calls the function is written from it. */
#ifndef PROGRAM_LOADER_CPP_OUTLINE_H
#define PROGRAM_LOADER_CPP_OUTLINE_H

#include <stdbool.h>
#include <stddef.h>

struct cpp_declaration {
    bool is_member;
    char scope[200];        /* "lab::H2O"; empty if it is global */
    const char *parameters; /* the opening parenthesis; NULL if there is no such function */
};

/* The source with its comments and the insides of its literals blanked, for the caller to free. */
char *cpp_outline_code(const char *source);

/* The first member of that name, or else the last other function. `code` is from the above. */
struct cpp_declaration cpp_outline_find(const char *code, const char *function);

/* Blank the body of main() in both texts, keeping the lines and any directives. */
void cpp_outline_drop_main(char *code, char *source);

#endif
