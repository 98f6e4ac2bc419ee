/* The exported page, in headless Chromium. page_driver.js presses keys and reports what shows. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/command.h"
#include "support/process.h"
#include "support/scratch.h"

#define REPORT "<pre id=\"report\">"
#define HOSTILE "</script><!--<img src=x onerror=alert(1)>&amp;"

static char *exported(const char *folder, const char *const *arguments)
{
    char *path = test_format("%s/page.html", folder);
    const char **all = test_join(LIST("export", "-o", path), arguments, NULL);
    const struct outcome outcome = command_run((struct command){ .arguments = all });
    assert_status(outcome, STATUS_PASS);
    outcome_free(outcome);
    free((void *)all);
    free(path);
    return scratch_read(folder, "page.html");
}

/* The document of driven.html, once its scripts have run. */
static char *browse(const char *folder, const char *window)
{
    char *home = test_format("HOME=%s", folder),
         *url = test_format("file://%s/driven.html", folder);
    const pid_t child = fork();
    REQUIRE(child >= 0);
    if (child == 0) {
        REQUIRE(chdir(folder) == 0 && freopen("dom", "w", stdout) && freopen("log", "w", stderr));
        /* Chromium will not start as root with its sandbox. */
        process_become(LIST("chromium", "--headless", "--disable-gpu", "--disable-quic",
                            "--no-first-run", "--disable-background-networking",
                            "--disable-component-update", "--disable-sync",
                            "--user-data-dir=profile", window, "--dump-dom", url,
                            geteuid() == 0 ? "--no-sandbox" : NULL),
                       LIST(home), NULL);
    }
    if (process_wait(child) != 0)
        test_fail("chromium failed: %s", scratch_read(folder, "log"));
    free(url);
    free(home);
    return scratch_read(folder, "dom");
}

/* What shows after each group of keys. `groups` is a JSON array of strings. */
static json_t *drive(const char *folder, const char *page, const char *window, const char *groups)
{
    char *driver = scratch_read("tests/cli", "page_driver.js");
    char *driven = test_format("%s<script>%s\ndrive(%s);</script>", page, driver, groups);
    scratch_write(folder, "driven.html", driven);
    char *dom = browse(folder, window);
    const char *report = strstr(dom, REPORT);
    if (!report)
        test_fail("a script failed: %s", scratch_read(folder, "log"));
    json_t *views = json_loads(report + strlen(REPORT), JSON_DISABLE_EOF_CHECK, NULL);
    assert_non_null(views);
    free(dom);
    free(driven);
    free(driver);
    return views;
}

static const char *view(const json_t *views, size_t index)
{
    assert_in_range(index, 0, json_array_size(views) - 1);
    return json_string_value(json_array_get(views, index));
}

static void a_lesson_steps_by_key_and_tap_and_asks_its_question(void **state)
{
    char *page = exported(*state, LIST("third-hydrogen"));
    assert_no_match(page, "https?:|src=|href=|url\\(|@import");
    assert_in_range(strlen(page), 1, 80000);
    json_t *views = drive(*state, page, "--window-size=1100,800",
                          "['', 'ArrowRight ArrowRight ArrowRight',"
                          " 'PageDown PageDown PageDown PageDown PageDown 7', '2',"
                          " 'ArrowLeft', 'tap:At.the.gate', 'tap:Go.on tap:Go.on', 'PageUp',"
                          " 'Enter', 'End', 'Home',"
                          " 'ArrowRight ArrowRight ArrowRight ArrowRight tap:Back']");
    assert_matches(view(views, 0), "^The third hydrogen waits$");
    assert_matches(view(views, 0), "preview of a real solution");
    assert_matches(view(views, 0), "H gate");
    assert_matches(view(views, 0), "^overflow: none$");
    assert_matches(view(views, 1), "H1 .*sem_wait\\(&w->gate");
    assert_matches(view(views, 1), "H1 arrives");
    assert_matches(view(views, 2), "Where will it wait\\?");
    assert_matches(view(views, 2), "barrier: 2 of 3");
    assert_no_match(view(views, 2), "answer is|hold both");
    assert_matches(view(views, 3), "^Not quite\\. The answer is \\[1\\] At the gate$");
    assert_matches(view(views, 3), "H1 and H2 hold both");
    assert_string_equal(view(views, 4), view(views, 2));
    assert_matches(view(views, 5), "Right! The answer is \\[1\\]");
    assert_matches(view(views, 6), "H3 waits at the H gate");
    assert_matches(view(views, 6), "At the gate: no permit is left");
    assert_string_equal(view(views, 7), view(views, 2));
    assert_matches(view(views, 8), "^The answer is \\[1\\]");
    assert_matches(view(views, 9), "a molecule has room for only two");
    assert_string_equal(view(views, 10), view(views, 0));
    assert_string_equal(view(views, 11), view(views, 1));
    json_decref(views);
    free(page);
}

static void a_comparison_has_both_sides_and_fits_a_narrow_window(void **state)
{
    char *page = exported(*state, LIST("lost-wakeup"));
    json_t *views = drive(*state, page, "--window-size=500,800", "['Enter Enter', 'End']");
    assert_matches(view(views, 0), "How many molecules will the left side finish");
    assert_matches(view(views, 0), "^overflow: none$");
    assert_matches(view(views, 1), "^Left$(.|\n)*✗ (.|\n)*^Right$(.|\n)*✓ nobody");
    assert_matches(view(views, 1), "can help more than one sleeper");
    json_decref(views);
    free(page);
}

static void text_from_a_scenario_or_a_source_stays_text(void **state)
{
    scratch_write(*state, "in.yaml",
                  "name: &t '" HOSTILE "'\ndescription: *t\narrivals: HHO\n"
                  "notes: [{when: start, ask: *t, choices: [*t, 水], answer: 1, note: *t}]\n");
    scratch_write(*state, "<b>.c",
                  "void hydrogen(void (*release)(void)) { release(); } // </script>水<u>é\n"
                  "void oxygen(void (*release)(void)) { release(); }\n");
    char *scenario = test_format("%s/in.yaml", (char *)*state);
    char *source = test_format("%s/<b>.c", (char *)*state);
    char *yaml = scratch_read(*state, "in.yaml"),
         *own = test_format("%sstrategy: external\n", yaml);
    scratch_write(*state, "in.yaml", own);
    char *page = exported(*state, LIST(scenario, "--strategy", source));
    assert_no_match(page, "<img|<b>|<u>|<!--");
    json_t *views = drive(*state, page, "--window-size=1100,800", "['', '1', 'ArrowRight']");
    assert_non_null(strstr(view(views, 0), HOSTILE "\n"));
    assert_non_null(strstr(view(views, 1), "The answer is [1] " HOSTILE));
    assert_matches(view(views, 2), "^<b>\\.c$");
    assert_matches(view(views, 2), "// </script>水<u>é");
    json_decref(views);
    free(page);
    free(own);
    free(yaml);
    free(source);
    free(scenario);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_lesson_steps_by_key_and_tap_and_asks_its_question),
        SCRATCH_TEST(a_comparison_has_both_sides_and_fits_a_narrow_window),
        SCRATCH_TEST(text_from_a_scenario_or_a_source_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
