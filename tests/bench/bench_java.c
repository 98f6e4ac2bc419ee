/* A typical Java file's verdict, compiling included, beside the time that javac takes on the
 * template. Exits 1 if a figure misses its target. */
#include <stdlib.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

enum { TARGET_SECONDS = 3 };

int main(void)
{
    static const char *const samples[] = { "ok_two_permits", "ok_gates_barrier", "ok_monitor" };
    char *folder = scratch_create();
    const double usual = figure_seconds(
        LIST("sh", "-c", "javac -d \"$0\" assets/template.java && echo built", folder), "^built$");
    scratch_remove(folder);
    bool met = true;
    for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
        char *path = test_format("tests/solutions/java/%s.java", samples[i]);
        const double seconds =
            figure_seconds(LIST(process_h2oviz(), "verify", path, "--json"), "\"result\":\"pass\"");
        met &= figure_at_most(samples[i], seconds, TARGET_SECONDS, " s",
                              test_format("%.1f times compiling the template", seconds / usual));
        free(path);
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
