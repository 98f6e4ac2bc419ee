#include "support/threads.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

long threads_context_switches(pid_t process)
{
    static const char label[] = "ctxt_switches:";
    char *status = threads_read(process, "status");
    long total = 0;

    for (char *at = status; (at = strstr(at, label));)
        total += strtol(at + strlen(label), &at, 10);
    free(status);
    REQUIRE(total > 0);
    return total;
}
