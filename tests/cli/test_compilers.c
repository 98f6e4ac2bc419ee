/* Files that gcc and clang treat differently, and that must get one verdict. */
#include "support/example.h"
#include "support/scratch.h"
#include "support/test.h"

#define OUTSIDE "\"crash\":\"The solution goes outside an array, with index 5 "
#define PASSES "\"result\":\"pass\""
#define ALL_CHECKED PASSES ".*\"assumptions\":[^]]*\\](}|,\"[^n])" /* no "not_checked" */
#define SAYS_SO PASSES ".*\"not_checked\":\"[^\"]*one element, since last\\[1\\] ends a struct"

#define RECORD(length) "enum { ONE = 1 }; struct s { int n; char last[" length "]; } *p; "
#define INDEX_5 "p = (struct s *)calloc(4, sizeof *p);", "", "int i = 5; p->last[i] = 1;"

static void an_index_past_a_last_array_is_found_or_the_verdict_names_it(void **state)
{
    const struct example *examples =
        EXAMPLES({ OUTSIDE, "struct { int n, open[1]; } g; " RECORD("5"), INDEX_5 },
                 { SAYS_SO, RECORD("ONE"), INDEX_5 }, { ALL_CHECKED, RECORD("0"), INDEX_5 });
    examples_check(*state, "mine.c", "CC=gcc", examples);
    examples_check(*state, "mine.c", "CC=clang", examples);
    examples_check(*state, "mine.cpp", NULL,
                   EXAMPLES({ OUTSIDE, "std::mutex m; " RECORD("5"), INDEX_5 }));
}

static void a_swap_of_an_odd_size_is_refused(void **state)
{
    const struct example *examples =
        EXAMPLES({ "an atomic object of this size is not modelled",
                   "struct s { char a[3]; }; _Atomic struct s v;", "",
                   "struct s old = { 0 }; atomic_compare_exchange_strong(&v, &old, old);", "" });
    examples_check(*state, "mine.c", "CC=gcc", examples);
    examples_check(*state, "mine.c", "CC=clang", examples);
}

static void correct_cpp_keeps_its_results(void **state)
{
    const struct example *examples =
        EXAMPLES({ PASSES,
                   "#include <cstdarg>\n"
                   "struct A { virtual void f() {} }; struct B { virtual int g(int, ...) = 0; };"
                   "struct C : A, B { int x = 1; int g(int n, ...) override { return n + x; } };",
                   "", "",
                   "C c; B *b = &c; assert(b->g(1, 2) == 2); std::atomic<std::optional<int>> a{ "
                   "std::nullopt };"
                   "assert(!a.load()); std::ostringstream o; o << 1; std::cout << o.str();" });
    examples_check(*state, "mine.cpp", "CXX=clang++", examples);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(an_index_past_a_last_array_is_found_or_the_verdict_names_it),
        SCRATCH_TEST(a_swap_of_an_odd_size_is_refused),
        SCRATCH_TEST(correct_cpp_keeps_its_results),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
