/* The manual's links, in the checkout and as it is installed. */
#include <ctype.h>
#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "support/process.h"
#include "support/scratch.h"
#include "support/test.h"

/* Turns "## What's new" into "whats-new", in place, as GitHub does. */
static const char *anchor_of(char *heading)
{
    char *end = heading;
    for (const char *at = heading + strspn(heading, "# "); *at; at++)
        if (isalnum((unsigned char)*at) || strchr(" -_", *at))
            *end++ = *at == ' ' ? '-' : (char)tolower((unsigned char)*at);
    *end = '\0';
    return heading;
}

static bool has_heading(const char *folder, const char *page, const char *anchor)
{
    char *text = scratch_read(folder, page);
    bool found = false, in_code = false;
    for (char *rest = text, *line; !found && (line = strsep(&rest, "\n"));) {
        in_code ^= strncmp(line, "```", 3) == 0;
        found = !in_code && line[0] == '#' && strcmp(anchor_of(line), anchor) == 0;
    }
    free(text);
    return found;
}

/* Writes the page's broken links to `broken`, a line each. Returns how many links it has. */
static int follow_links(char *path, FILE *broken)
{
    const char *page = strrchr(path, '/') + 1, *folder = dirname(path);
    char *text = scratch_read(folder, page);
    int links = 0;
    for (char *rest = text; rest && (rest = strstr(rest, "](")); links++) {
        rest += 2;
        char *anchor = strsep(&rest, ")");
        const char *name = strsep(&anchor, "#"), *target = *name ? name : page;
        if (strstr(target, "://"))
            continue;
        char *file = test_format("%s/%s", folder, target);
        if (access(file, R_OK) != 0)
            fprintf(broken, "%s: no %s\n", page, target);
        else if (anchor && !has_heading(folder, target, anchor))
            fprintf(broken, "%s: no #%s in %s\n", page, anchor, target);
        free(file);
    }
    free(text);
    return links;
}

/* `expected` is what follow_links() should write for all the pages. Returns their count of links.
 */
static int assert_broken_links(const char *pattern, const char *expected)
{
    glob_t pages;
    REQUIRE(glob(pattern, GLOB_BRACE, NULL, &pages) == 0);
    char *report = NULL;
    size_t size = 0;
    FILE *broken = memory_checked(open_memstream(&report, &size));
    int links = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        links += follow_links(pages.gl_pathv[i], broken);
    REQUIRE(fclose(broken) == 0);
    assert_string_equal(report, expected);
    free(report);
    globfree(&pages);
    return links;
}

static void make(const char *target, const char *stage)
{
    char *destination = test_format("DESTDIR=%s", stage);
    const pid_t child = fork();
    if (child == 0)
        process_become(LIST("make", "-s", target, destination, "PREFIX=/a b"), NULL, NULL);
    assert_int_equal(process_wait(child), 0);
    free(destination);
}

static size_t count_files(const char *folder, const char *pattern)
{
    char *path = test_format("%s/%s", folder, pattern);
    glob_t files = { 0 };
    const size_t count = glob(path, GLOB_BRACE, NULL, &files) == 0 ? files.gl_pathc : 0;
    globfree(&files);
    free(path);
    return count;
}

static void a_missing_page_or_heading_is_noticed(void **state)
{
    scratch_write(*state, "a.md",
                  "# What's new\n```\n# code\n```\n[1](#whats-new) [2](b.md) [3](a.md#code)\n");
    char *pattern = test_format("%s/*.md", (const char *)*state);
    assert_int_equal(assert_broken_links(pattern, "a.md: no b.md\na.md: no #code in a.md\n"), 3);
    free(pattern);
}

static void every_link_works_in_the_checkout_and_once_installed(void **state)
{
    const int links = assert_broken_links("./{README,assets/docs/*}.md", "");
    assert_true(links > 50);

    make("install-manual", *state);
    char *manual = test_format("%s/a b/share/doc/h2oviz", (const char *)*state);
    char *pages = test_format("%s/*.md", manual);
    assert_int_equal(assert_broken_links(pages, ""), links);
    const char *const examples = "scenarios/{*,challenges/*}";
    assert_int_equal(count_files(manual, examples), count_files(".", examples));

    make("uninstall", *state);
    assert_int_not_equal(access(manual, F_OK), 0);
    free(pages);
    free(manual);
}

static void the_readme_links_to_every_page(void **state)
{
    (void)state;
    char *readme = scratch_read(".", "README.md");
    glob_t pages;
    REQUIRE(glob("assets/docs/*.md", 0, NULL, &pages) == 0);
    for (size_t i = 0; i < pages.gl_pathc; i++)
        assert_matches(readme, pages.gl_pathv[i]);
    globfree(&pages);
    free(readme);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_missing_page_or_heading_is_noticed),
        SCRATCH_TEST(every_link_works_in_the_checkout_and_once_installed),
        cmocka_unit_test(the_readme_links_to_every_page),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
