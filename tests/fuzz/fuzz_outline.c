/* C++ and Java are read and rewritten before any compiler has accepted them. Every line must stay
 * where it was, or a verdict would point at the wrong one. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/input.h"
#include "program/languages/java/outline.h"
#include "program/loader/cpp_chance.h"
#include "program/loader/cpp_outline.h"

static void rewrite_cpp(const char *text)
{
    char *source = memory_string(text), *code = cpp_outline_code(text);
    assert_int_equal(strlen(code), strlen(text));
    const struct cpp_declaration found = cpp_outline_find(code, "hydrogen");
    assert_true(found.parameters ? *found.parameters == '(' : !cpp_outline_only_prints(found));
    cpp_outline_only_prints(found);
    cpp_outline_drop_unused(code, source, "h2oCreate");
    char *retyped = cpp_chance_retype(code, source);
    assert_int_equal(fuzz_lines(retyped), fuzz_lines(text));
    free(retyped);
    free(code);
    free(source);
}

static void rewrite_java(const char *text)
{
    char *source = memory_string(text);
    java_blank_tests(source);
    assert_int_equal(fuzz_lines(source), fuzz_lines(text));
    const struct java_outline outline = java_outline_of(source);
    assert_true(outline.imports_at <= strlen(source));
    assert_true(*outline.name && !strpbrk(outline.name, "/. \n")); /* it names a file */
    assert_in_range(java_synchronized_above(source, 3), 1, 3);
    free(source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    rewrite_cpp(text);
    rewrite_java(text);
    free(text);
    return 0;
}
