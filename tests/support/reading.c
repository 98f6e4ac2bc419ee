#include "support/reading.h"

#include <sys/mman.h>
#include <unistd.h>

#include "support/test.h"

struct reading reading_of(const struct molecule *molecule, enum lines lines, const char *bytes,
                          size_t size)
{
    static const volatile sig_atomic_t never = 0;
    struct reading reading;
    const int file = memfd_create("output", MFD_CLOEXEC);
    REQUIRE(file >= 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    const struct check_setup setup = { file, "out", molecule, lines == SKIPPING, NULL, &never };
    reading.judged = check_output(&setup, &reading.result, &reading.error);
    close(file);
    return reading;
}
