/* Where a C++ file makes an object of the solution's class with arguments, or as a base. */
#ifndef PROGRAM_LOADER_CPP_CONSTRUCTION_H
#define PROGRAM_LOADER_CPP_CONSTRUCTION_H

#include "program/loader/cpp_class.h"

/* The first word outside the class that makes an object other than the default one; or 0. */
int cpp_construction_find(const struct cpp_class *class);

#endif
