/* What the fuzz targets share. A failed assertion ends the run and keeps its input. */
#ifndef FUZZ_INPUT_H
#define FUZZ_INPUT_H

#include "model/chem/molecule.h"
#include "support/test.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The bytes up to the first NUL, for the caller to free. */
char *fuzz_text(const uint8_t *data, size_t size);

/* Takes the first byte, to choose among molecules whose symbols are easy to confuse. */
struct molecule fuzz_molecule(const uint8_t **data, size_t *size);

size_t fuzz_lines(const char *text);

/* The text must be as text_clean() would leave it. It may be NULL. */
void assert_clean(const char *text);

#endif
