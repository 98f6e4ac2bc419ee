/* A typical C++ file's verdict, compiling included, beside the time to compile it in the usual way.
 * Exits 1 if a figure misses its target. */
#include <stdlib.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/test.h"

enum { TARGET_SECONDS = 3 };

int main(void)
{
    static const char *const settings[] = { "CXX=g++", "CXX=clang++" };
    static const char *const samples[] = { "ok_barrier", "ok_monitor", "ok_queues" };
    bool met = true;
    for (size_t c = 0; c < ARRAY_LEN(settings); c++) {
        const double usual = figure_seconds(
            LIST("env", settings[c], "sh", "-c",
                 "$CXX -std=c++20 -c -o /dev/null assets/template.cpp && echo built"),
            "^built$");
        for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
            char *path = test_format("tests/solutions/cpp/%s.cpp", samples[i]);
            const double seconds =
                figure_seconds(LIST("env", settings[c], process_h2oviz(), "verify", path, "--json"),
                               "\"result\":\"pass\"");
            met &= figure_at_most(
                samples[i], seconds, TARGET_SECONDS, " s",
                test_format("%s; %.1f times compiling the template", settings[c], seconds / usual));
            free(path);
        }
    }
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
