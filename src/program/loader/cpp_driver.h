/* A class is checked on an object of our own making, and the file's main() is not run. That is
 * right only if main() does nothing to the object, or to what it uses, but hand it to the atoms. */
#ifndef PROGRAM_LOADER_CPP_DRIVER_H
#define PROGRAM_LOADER_CPP_DRIVER_H

#include "base/error.h"

/* `type` is the class, with any namespace, and `roots` are as for cpp_unit_of(). False, with the
 * line and the remedy, if main() seems to do more. */
bool cpp_driver_is_plain(const char *code, const char *type, const char *const *roots,
                         struct error *error);

#endif
