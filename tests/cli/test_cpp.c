/* C++ files, beyond the samples' verdicts: the other ways to run one, its options, its refusals. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/scratch.h"

#define BARRIER "tests/solutions/cpp/ok_barrier.cpp"

static void steps_have_the_users_lines_and_names(void **state)
{
    (void)state;
    static const char *const compilers[] = { "CXX=g++", "CXX=clang++" };
    for (size_t i = 0; i < SEARCH_BOUND(2, 1); i++) {
        const struct outcome outcome = command_run((struct command){
            .arguments = LIST("run", "--strategy", BARRIER, "--arrivals", "HHO", "--json"),
            .environment = LIST(compilers[i]) });
        if (getenv("CI") || !strstr(outcome.err, "cannot run the C++ compiler")) {
            assert_status(outcome, STATUS_PASS);
            assert_matches(outcome.out, "\"line\":16.*h_sem|h_sem.*\"line\":16");
            assert_matches(outcome.out, "\"line\":25.*meet|meet.*\"line\":25");
        }
        outcome_free(outcome);
    }
}

static void free_threads_run_it(void **state)
{
    (void)state;
    assert_outcome(RUN("run", "--free", "--strategy", "tests/solutions/cpp/ok_completion.cc",
                       "--arrivals", "HHHHOO", "--quiet"),
                   STATUS_PASS, "2 molecules");
}

static struct outcome verify_text(const char *folder, const char *text, const char *const *options)
{
    scratch_write(folder, "mine.cpp", text);
    const char **arguments = test_join(LIST("verify", "mine.cpp", "--molecules=2"), options, NULL);
    const struct outcome outcome =
        command_run((struct command){ .arguments = arguments, .folder = folder });
    free((void *)arguments);
    return outcome;
}

static void a_chain_of_output_is_one_bond(void **state)
{
    static const char text[] = "struct Lab { string name = \"of water\";\n"
                               "  counting_semaphore<> h{ 0 }, o{ 0 }; barrier<> meet{ 3 };\n"
                               "  void open() { h.release(2), o.release(); }\n"
                               "  void pass(counting_semaphore<> &gate) {\n"
                               "    gate.acquire(), meet.arrive_and_wait();\n"
                               "    cout << \"atom \" << 1; cout << name << endl;\n"
                               "    gate.release(); }\n"
                               "  void h_atom() { pass(h); } void o_atom() { pass(o); } };\n";
    assert_outcome(
        verify_text(*state, text,
                    LIST("--hydrogen=h_atom", "--oxygen=o_atom", "--setup=open", "--bond=6")),
        STATUS_PASS, "up to 2 molecules");
}

#define STARTS(arguments)                                                                          \
    "sem_t h, o; pthread_barrier_t b; void releaseHydrogen() {} void releaseOxygen() {}\n"         \
    "void *pass(sem_t *s, void (*f)()) { sem_wait(s); f(); pthread_barrier_wait(&b); sem_post(s);" \
    "return 0; }\nvoid *hydrogen(void *) { return pass(&h, releaseHydrogen); }\n"                  \
    "void *oxygen(void *) { return pass(&o, releaseOxygen); }\n"                                   \
    "int main() { sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&b, 0, 3);\n"       \
    "std::thread t[6]; for (int i = 0; i < 6; i++) t[i] = std::thread(" arguments ");\n"           \
    "for (auto &each : t) each.join(); }\n"

static void an_atom_that_main_starts_is_not_blamed_for_its_release(void **state)
{
    assert_outcome(verify_text(*state, STARTS("i % 3 ? hydrogen : oxygen, nullptr"), NULL),
                   STATUS_PASS, "up to 2 molecules");
    assert_outcome(verify_text(*state, STARTS("[i] { (i % 3 ? hydrogen : oxygen)(0); }"), NULL),
                   STATUS_INCONCLUSIVE, "with an atom's own function");
}

/* main() starts no oxygen unless all that it reads is as expected. */
static void main_may_read_numbers_letters_and_words(void **state)
{
    static const char text[] =
        "#include <iostream>\n#include <string>\n"
        "bool reads() { size_t n; char c; std::string word, line; std::cin >> n >> c >> word;\n"
        "getline(std::cin, line); return n == word.size() && c == 'H' && line == word; }\n" STARTS(
            "i % 3 || !reads() ? hydrogen : oxygen, nullptr");
    assert_outcome(verify_text(*state, text, NULL), STATUS_PASS, "up to 2 molecules");
}

/* It is right with two hydrogen permits, and has `permits` unless it is told otherwise. */
#define GATED(permits)                                                                             \
    "struct H2O { counting_semaphore<> h{ 0 }, o{ 1 }; barrier<> meet{ 3 };\n"                     \
    "H2O(int n = " permits ") { h.release(n); } void init() { h.release(); }\n"                    \
    "void pass(auto &gate, auto f) { gate.acquire(), meet.arrive_and_wait(), f(), "                \
    "gate.release(); }\n"                                                                          \
    "void hydrogen(function<void()> f) { pass(h, f); }\n"                                          \
    "void oxygen(function<void()> f) { pass(o, f); } };\n"
#define MAKES(permits) "H2O *h2oCreate() { return new H2O(" permits "); }\n"

static void only_the_object_that_the_program_uses_is_judged(void **state)
{
    static const struct {
        const char *text, *option, *says;
        enum status status;
    } cases[] = {
        { GATED("2") "int main() { H2O h(3); }", NULL, "line 6 .*arguments.*h2oCreate",
          STATUS_USAGE },
        { GATED("2") MAKES("3") "int main() { H2O h(3); }", NULL, "broken", STATUS_BROKEN },
        { GATED("3") MAKES("2") "int main() { H2O h(2); }", NULL, "2 molecules", STATUS_PASS },
        { GATED("1") "int main() { H2O h; h.init(); }", NULL, "--setup init", STATUS_USAGE },
        { GATED("1") "int main() { H2O h; h.init(); }", "--setup=init", "2 molecules",
          STATUS_PASS },
        { "struct H2O { H2O(int); void hydrogen(); void oxygen(); };", NULL,
          "^[^\n]*no arguments, or else[^\n]*\n$", STATUS_USAGE },
        { "void hydrogen(std::string name) {} void oxygen(const std::string &name) {}", NULL,
          "^[^\n]*no string or other object\n$", STATUS_USAGE },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++)
        assert_outcome(verify_text(*state, cases[i].text, LIST(cases[i].option)), cases[i].status,
                       cases[i].says);
}

static void a_bond_while_main_sets_up_is_not_judged(void **state)
{
    static const char text[] = STARTS("[i] { (i % 3 ? hydrogen : oxygen)(0); }");
    assert_outcome(verify_text(*state, text, LIST("--bond-all=releaseOxygen")), STATUS_INCONCLUSIVE,
                   "with an atom's own function");
}

static void standard_headers_compile_together(void **state)
{
    static const char *const compilers[] = { "CXX=g++", "CXX=clang++" };
    static const char *const includes[] = {
        "#include <algorithm>\n#include <complex>\n#include <random>\n#include <valarray>\n",
        "#include <bits/stdc++.h>\n",
    };
    for (size_t i = 0; i < ARRAY_LEN(includes); i++) {
        char *text = test_format(
            "%svoid hydrogen(void (*f)()) { f(); } void oxygen(void (*f)()) { f(); }\n"
            "int main() { std::string s; std::mt19937 g; std::shuffle(s.begin(), s.end(), g);\n"
            "std::uniform_int_distribution<> d(0, 9); usleep(d(g)); }\n",
            includes[i]);
        scratch_write(*state, "mine.cpp", text);
        const struct outcome outcome =
            command_run((struct command){ .arguments = LIST("verify", "mine.cpp"),
                                          .environment = LIST(compilers[i]),
                                          .folder = *state });
        if (getenv("CI") || !strstr(outcome.err, "cannot run the C++ compiler"))
            assert_status(outcome, STATUS_BROKEN);
        outcome_free(outcome);
        free(text);
    }
}

static void a_c_program_may_be_named_cpp(void **state)
{
    char *text = scratch_read("tests/solutions", "ok_barrier.c");
    assert_outcome(verify_text(*state, text, LIST("--json")), STATUS_PASS, "pass");
    free(text);
}

static void an_extension_may_be_in_capitals(void **state)
{
    scratch_write(*state, "my try.CPP",
                  "struct H2O { void hydrogen(void (*f)()) {}\n"
                  "void oxygen(void (*f)()) { f(); } };\n");
    assert_outcome(
        command_run((struct command){ .arguments = LIST("verify", "."), .folder = *state }),
        STATUS_BROKEN, "my try.CPP.*fail");
}

static void what_is_not_modelled_is_named(void **state)
{
    static const struct {
        const char *statement, *says;
        enum status status;
    } cases[] = {
        { "try { throw 1; } catch (int) {}", "may catch it, at line 3", STATUS_INCONCLUSIVE },
        { "fork();", "mine.cpp:3: uses fork", STATUS_USAGE },
        { "time(nullptr);", "mine.cpp:3: uses time", STATUS_USAGE },
        { "std::regex pattern;", "mine.cpp:3:.*regex", STATUS_USAGE },
        { "std::async(f).get();", "std::async is not modelled", STATUS_USAGE },
        { "} }; struct Other { void hydrogen() {", "several classes", STATUS_USAGE },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *text = test_format("struct Water { void oxygen(void (*f)()) { f(); }\n"
                                 "void hydrogen(void (*f)()) {\n%s } };\n",
                                 cases[i].statement);
        assert_outcome(verify_text(*state, text, LIST("--timeout=300s")), cases[i].status,
                       cases[i].says);
        free(text);
    }
    assert_outcome(command_run((struct command){ .arguments = LIST("verify", BARRIER),
                                                 .environment = LIST("CXX=no-such-compiler") }),
                   STATUS_USAGE, "install the package g\\+\\+");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_have_the_users_lines_and_names),
        cmocka_unit_test(free_threads_run_it),
        SCRATCH_TEST(a_chain_of_output_is_one_bond),
        SCRATCH_TEST(an_atom_that_main_starts_is_not_blamed_for_its_release),
        SCRATCH_TEST(main_may_read_numbers_letters_and_words),
        SCRATCH_TEST(only_the_object_that_the_program_uses_is_judged),
        SCRATCH_TEST(a_bond_while_main_sets_up_is_not_judged),
        SCRATCH_TEST(standard_headers_compile_together),
        SCRATCH_TEST(a_c_program_may_be_named_cpp),
        SCRATCH_TEST(an_extension_may_be_in_capitals),
        SCRATCH_TEST(what_is_not_modelled_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
