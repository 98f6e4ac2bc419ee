/* What is read from a Java file's text, or taken out of it, before javac sees it. */
#ifndef PROGRAM_LANGUAGES_JAVA_OUTLINE_H
#define PROGRAM_LANGUAGES_JAVA_OUTLINE_H

#include <stddef.h>

struct java_outline {
    size_t imports_at; /* just after its package declaration */
    char name[200];    /* of its public class, which its file must have */
};

struct java_outline java_outline_of(const char *text);

/* Blank the body of main(), JUnit's methods, and imports of other libraries that are then unused.
 * None of that is run, and it may need a library or a JDK that is not here. */
void java_blank_tests(char *text);

/* The line that declares the synchronized method whose code begins at `line`. */
int java_synchronized_above(const char *text, int line);

#endif
