/* `check --match` gives a log the verdict that `check` gives its atoms, as a plain scan finds them.
 */
#include <stdlib.h>
#include <string.h>

#include "cli/check/match.h"
#include "fuzz/input.h"
#include "support/reading.h"

#define MARK "bond:"

/* For the caller to free. */
static char *atoms_of(const char *log)
{
    char *atoms = memory_new(strlen(log) + 1, 1), *end = atoms;
    for (const char *at = log; (at = strstr(at, MARK));) {
        at += strlen(MARK);
        if (*at == 'H' || *at == 'O')
            *end++ = *at;
    }
    return atoms;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct molecule water = { 0 };
    struct error error;
    regex_t marked, loose;
    assert_true(molecule_parse(&water, "H2O", &error));
    assert_true(match_compile(&marked, MARK "([HO])", &error));
    assert_true(match_compile(&loose, "([^ ]*) bond|rest", &error));

    const struct reading any = reading_of_log(&water, &loose, (const char *)data, size);
    assert_true(any.judged || strncmp(any.error.text, "out:", strlen("out:")) == 0);

    const struct reading log = reading_of_log(&water, &marked, (const char *)data, size);
    char *text = fuzz_text(data, size), *atoms = atoms_of(text);
    /* The scan knows neither UTF-16 nor that byte order marks are dropped. */
    if (log.judged && *data < 0xfe && !strstr(text, "\ufeff")) {
        const struct reading plain = reading_of(&water, STRICT, atoms, strlen(atoms));
        assert_true(plain.judged);
        assert_int_equal(log.result.verdict.result, plain.result.verdict.result);
        assert_int_equal(log.result.verdict.molecules, plain.result.verdict.molecules);
        assert_int_equal(log.result.bad.number, plain.result.bad.number);
    }
    free(atoms);
    free(text);
    regfree(&marked);
    regfree(&loose);
    return 0;
}
