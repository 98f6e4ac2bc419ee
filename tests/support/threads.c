#include "support/threads.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/test.h"

char *threads_read(pid_t process, const char *name)
{
    char *joined, *pattern = test_format("/proc/%d/task/*/%s", process, name);
    size_t size;
    FILE *stream = open_memstream(&joined, &size);
    glob_t files;

    REQUIRE(stream && glob(pattern, 0, NULL, &files) == 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        FILE *file = fopen(files.gl_pathv[i], "r");

        if (!file) /* the thread has just ended */
            continue;
        for (int byte; (byte = getc(file)) != EOF;)
            putc(byte, stream);
        fclose(file);
    }
    globfree(&files);
    free(pattern);
    REQUIRE(fclose(stream) == 0);
    return joined;
}
