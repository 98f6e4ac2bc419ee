#include "cli/report/bench.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/report/json.h"

enum { NAME_WIDTH = 10, RATE_BAR = 10, SHARE_BAR = 5, FIGURES_WIDTH = 53, PLACE_WIDTH = 14 };
#define LEAST_SHARE_SHOWN 0.05

static void print_bar(double fraction, int width)
{
    static const char *const eighths[] = { " ", "▏", "▎", "▍", "▌", "▋", "▊", "▉", "█" };
    const bool unicode = text_is_unicode();
    long left = lround(fmax(1, fraction * width * 8));
    for (int i = 0; i < width; i++) {
        const long filled = left < 8 ? left : 8;
        if (unicode)
            fputs(eighths[filled], stdout);
        else
            putchar(" ...#####"[filled]);
        left -= filled;
    }
}

static void print_rate(double rate)
{
    const long whole = lround(rate);
    if (whole >= 1000000)
        printf(" %2ld,%03ld,%03ld ", whole / 1000000, whole / 1000 % 1000, whole % 1000);
    else if (whole >= 1000)
        printf(" %6ld,%03ld ", whole / 1000, whole % 1000);
    else
        printf(" %10ld ", whole);
}

static void print_wait(double micros)
{
    static const char *const units[] = { "us", "ms", "s" };
    int unit = 0;
    for (; unit < 2 && micros >= 999.5; unit++)
        micros /= 1000;
    printf(" %*.*f%s", 6 - (int)strlen(units[unit]), micros < 9.95, micros, units[unit]);
}

static void print_places(const struct figures *figures)
{
    if (figures->places == 0)
        puts("  (not seen)");
    for (int i = 0; i < figures->places; i++) {
        struct blocked blocked = figures->blocked[i];
        if (i > 0 && blocked.share < LEAST_SHARE_SHOWN)
            break;
        if (strlen(blocked.name.text) > PLACE_WIDTH)
            memcpy(blocked.name.text + PLACE_WIDTH - 2, "..", sizeof "..");
        text_clean(blocked.name.text);
        printf("%*s  ", i > 0 ? FIGURES_WIDTH : 0, "");
        print_bar(blocked.share, SHARE_BAR);
        printf("%4.0f%% %s\n", 100 * blocked.share, blocked.name.text);
    }
}

static void print_row(const struct bench_row *row, double fastest)
{
    const struct measurement *measurement = &row->measurement;
    const struct figures *figures = &measurement->figures;
    const int length = (int)strlen(row->trial.name);
    text_print(stdout, row->trial.name);
    if (length > NAME_WIDTH)
        putchar('\n');
    printf("%*s", length > NAME_WIDTH ? NAME_WIDTH : NAME_WIDTH - length, "");
    if (measurement->end != TRIAL_MEASURED) {
        if (measurement->end == TRIAL_BROKEN)
            printf(" FAIL %s: ", rule_names[measurement->rule]);
        else
            fputs(" no figure: ", stdout);
        text_print(stdout, measurement->reason);
        putchar('\n');
        return;
    }
    print_rate(figures->rate);
    print_bar(figures->rate / fastest, RATE_BAR);
    print_wait(figures->median);
    print_wait(figures->p99);
    printf("%c%6.*f", figures->unserved ? '*' : ' ', figures->switches < 99.95, figures->switches);
    print_places(figures);
}

void report_bench_table(const struct bench_row *rows, int count)
{
    double fastest = 0;
    for (int i = 0; i < count; i++)
        fastest = fmax(fastest, rows[i].measurement.figures.rate);
    printf("%d threads\n"
           "strategy   molecules/s           median    p99 switch  time blocked at\n",
           rows->trial.threads);
    for (int i = 0; i < count; i++)
        print_row(&rows[i], fastest);
    putchar('\n');
}

void report_bench_legend(void)
{
    puts("median, p99  one atom's wait; * some threads were never served, and are left out\n"
         "switch       context switches for each molecule\n"
         "blocked at   share of the callers' time\n"
         "Every release was checked, but only `h2oviz verify` tries every schedule.");
}

static json_t *rounded(double value)
{
    return json_real(round(value * 1000) / 1000);
}

static void add_figures(json_t *object, const struct figures *figures)
{
    json_t *places = json_array();
    for (int i = 0; i < figures->places; i++)
        json_array_append_new(places, json_pack("{so so}", "name",
                                                report_string(figures->blocked[i].name.text),
                                                "share", rounded(figures->blocked[i].share)));
    json_object_set_new(object, "molecules_per_second", rounded(figures->rate));
    json_object_set_new(object, "median_wait_us", rounded(figures->median));
    json_object_set_new(object, "p99_wait_us", rounded(figures->p99));
    json_object_set_new(object, "unserved_threads", json_integer(figures->unserved));
    json_object_set_new(object, "switches_per_molecule", rounded(figures->switches));
    json_object_set_new(object, "blocked", places);
}

void report_bench_json(const struct bench_row *row)
{
    static const char *const results[] = {
        [TRIAL_MEASURED] = "pass", [TRIAL_BROKEN] = "fail", [TRIAL_LIMITED] = "inconclusive"
    };
    const struct measurement *measurement = &row->measurement;
    json_t *object =
        json_pack("{ss so si ss}", "event", "bench", "subject", report_string(row->trial.name),
                  "threads", row->trial.threads, "result", results[measurement->end]);
    if (measurement->end == TRIAL_BROKEN)
        json_object_set_new(object, "rule", json_string(rule_names[measurement->rule]));
    if (measurement->end == TRIAL_MEASURED)
        add_figures(object, &measurement->figures);
    else
        json_object_set_new(object, "reason", report_string(measurement->reason));
    report_json(object);
}
