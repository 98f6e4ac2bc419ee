/* Temporary folders and whole files. Returned strings are the caller's to free. */
#ifndef SUPPORT_SCRATCH_H
#define SUPPORT_SCRATCH_H

char *scratch_create(void);

/* Deletes the folder with all that is in it, and frees its name. */
void scratch_remove(char *folder);

/* A cmocka fixture whose state is such a folder. */
int scratch_setup(void **state);
int scratch_teardown(void **state);
#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_setup, scratch_teardown)

void scratch_write(const char *folder, const char *name, const char *text);
char *scratch_read(const char *folder, const char *name);

/* What is left to read from the descriptor, which it closes. */
char *scratch_drain(int descriptor);

#endif
