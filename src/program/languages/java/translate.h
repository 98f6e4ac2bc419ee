#ifndef PROGRAM_LANGUAGES_JAVA_TRANSLATE_H
#define PROGRAM_LANGUAGES_JAVA_TRANSLATE_H

#include "base/error.h"
#include "program/languages/java/linker.h"

/* The common form of the classes that are loaded, for the caller to free. NULL unless one of them
 * is the solution. */
char *java_translate(struct java_linker *linker, struct error *error);

#endif
