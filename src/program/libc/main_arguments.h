/* What each atom is given, from the arguments that main() passed. Atoms with different arguments
 * are not interchangeable, and few of them can be searched. So where the arguments differ only in
 * labels, every atom gets the first of its kind, or a copy of that. */
#ifndef PROGRAM_LIBC_MAIN_ARGUMENTS_H
#define PROGRAM_LIBC_MAIN_ARGUMENTS_H

#include "program/libc/main_thread.h"

/* Once main() has set up. Records are copied if each atom has its own, and all of a kind are alike.
 * A number is a label only if nothing is done with it but to print it. */
void main_arguments_prepare(void);

/* Copies stand for the records only while nobody uses those. Ends the run if this access does. */
void main_arguments_guard(const void *address, size_t size);

/* The argument for an atom that has arrived. */
void *main_arguments_take(enum role role);

#endif
