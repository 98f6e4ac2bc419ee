#include "support/scratch.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/test.h"

enum { OPEN_FOLDERS = 8 };

char *scratch_create(void)
{
    /* Not $TMPDIR: tmux's socket goes here, and a socket's path must be short. */
    char *folder = test_format("%s/h2oviz-test-XXXXXX", P_tmpdir);

    REQUIRE(mkdtemp(folder));
    return folder;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path);
}

void scratch_remove(char *folder)
{
    REQUIRE(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0);
    free(folder);
}

int scratch_setup(void **state)
{
    *state = scratch_create();
    return 0;
}

int scratch_teardown(void **state)
{
    scratch_remove(*state);
    return 0;
}

static int open_in(const char *folder, const char *name, int flags)
{
    char *path = test_format("%s/%s", folder, name);
    int descriptor = open(path, flags | O_CLOEXEC, 0600);

    free(path);
    if (descriptor < 0)
        test_fail("cannot open %s in %s", name, folder);
    return descriptor;
}

void scratch_write(const char *folder, const char *name, const char *text)
{
    int descriptor = open_in(folder, name, O_WRONLY | O_CREAT | O_TRUNC);

    REQUIRE(dprintf(descriptor, "%s", text) >= 0);
    close(descriptor);
}

char *scratch_read(const char *folder, const char *name)
{
    return scratch_drain(open_in(folder, name, O_RDONLY));
}

char *scratch_drain(int descriptor)
{
    char *text, block[BUFSIZ];
    size_t size;
    ssize_t length;
    FILE *stream = open_memstream(&text, &size);

    REQUIRE(stream);
    while ((length = read(descriptor, block, sizeof block)) > 0)
        fwrite(block, 1, (size_t)length, stream);
    REQUIRE(length == 0 && fclose(stream) == 0);
    close(descriptor);
    return text;
}
