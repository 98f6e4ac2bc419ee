#include "support/reading.h"

#include <sys/mman.h>
#include <unistd.h>

#include "support/test.h"

static struct reading read_bytes(struct check_setup setup, const char *bytes, size_t size)
{
    static const atomic_bool never = false;
    struct reading reading;
    const int file = memfd_create("output", MFD_CLOEXEC);
    REQUIRE(file >= 0 && pwrite(file, bytes, size, 0) == (ssize_t)size);
    setup.descriptor = file;
    setup.name = "out";
    setup.stop = &never;
    reading.judged = check_output(&setup, &reading.result, &reading.error);
    close(file);
    return reading;
}

struct reading reading_of(const struct molecule *molecule, enum lines lines, const char *bytes,
                          size_t size)
{
    return read_bytes(
        (struct check_setup){ .molecule = molecule, .skip_other_lines = lines == SKIPPING }, bytes,
        size);
}

struct reading reading_of_log(const struct molecule *molecule, const regex_t *pattern,
                              const char *bytes, size_t size)
{
    return read_bytes((struct check_setup){ .molecule = molecule, .pattern = pattern }, bytes,
                      size);
}
