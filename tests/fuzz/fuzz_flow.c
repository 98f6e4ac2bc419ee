/* The parser of C gives a cause for what it refuses, and the guards that it adds move no line. */
#include <stdlib.h>

#include "fuzz/input.h"
#include "program/flow/flow.h"
#include "program/flow/guards.h"

static bool is_bond(const void *context, const char *function, int line)
{
    (void)context;
    (void)line;
    return *function == 'r';
}

static bool is_reachable(const void *context, const char *function)
{
    (void)context;
    (void)function;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *source = fuzz_text(data, size), *text = test_format("# 1 \"a.c\"\n%s", source);
    const struct flow_request request = {
        .text = text,
        .file = "a.c",
        .set_up = "h2oCreate",
        .atoms = { "hydrogen", "oxygen" },
        .is_bond = is_bond,
        .is_reachable = is_reachable,
    };
    struct flow_result result = { 0 };
    struct error error = { .text = "" };
    assert_true(flow_check(&request, &result, &error) || *error.text);
    char *guarded = NULL;
    if (guards_add(text, request.file, true, &guarded) && guarded)
        assert_int_equal(fuzz_lines(guarded), fuzz_lines(text));
    free(guarded);
    free(text);
    free(source);
    return 0;
}
