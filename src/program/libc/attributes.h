/* The attributes of threads and primitives. Each kind is kept as one int. */
#ifndef PROGRAM_LIBC_ATTRIBUTES_H
#define PROGRAM_LIBC_ATTRIBUTES_H

/* What an init call does with its attributes, which may be NULL. */
void attributes_read(const int *attributes, int line);

/* As host_prepare() takes it. */
int attributes_mutex_type(int attributes);

#endif
