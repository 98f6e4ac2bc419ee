/* The time to a typical Python file's verdict, translating included. Exits 1 if it is too long. */
#include <stdlib.h>

#include "support/figure.h"
#include "support/process.h"
#include "support/test.h"

enum { ROUNDS = 5 };

int main(void)
{
    static const char *const samples[] = { "ok_gates_barrier", "ok_monitor", "ok_callbacks",
                                           "bad_lost_update" };
    bool met = true;
    for (size_t i = 0; i < ARRAY_LEN(samples); i++) {
        char *path = test_format("tests/solutions/python/%s.py", samples[i]);
        double seconds[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
            const struct figure_run run =
                figure_measure(LIST(process_h2oviz(), "verify", path, "--json"), NULL,
                               *samples[i] == 'o' ? "\"result\":\"pass\"" : "\"result\":\"fail\"");
            seconds[round] = run.seconds;
            free(run.output);
        }
        met &= figure_at_most("A Python verdict", figure_median(seconds, ROUNDS), 1, "s", path);
    }
    return !met;
}
