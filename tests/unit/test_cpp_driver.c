/* Which main() leaves a C++ class as its default constructor makes it. */
#include <stdlib.h>
#include <string.h>

#include "program/loader/cpp_driver.h"
#include "program/loader/cpp_outline.h"
#include "support/test.h"

static const char solution[] =
    "int limit = 2, rounds, table[2]; const int N = 3; sem_t gate; mutex talk; string result;\n"
    "struct Options { bool fair; } options; int permits() { return limit + table[0] + N; }\n"
    "void releaseHydrogen() { result += 'H'; }\n"
    "struct Base { void open(); };\n"
    "class H2O : public Base { public: int n = 2, count; static int most; Semaphore door{ 0 };\n"
    "  H2O(int size = 2) : n(size), count{ 0 } {}"
    "  int seen() { lock_guard<mutex> g(talk); return n; } int next() { return n++; }\n"
    "  void init(int to = 2) { n = to; } int made() const { return count; } void report(); void "
    "serve();\n"
    "  void hydrogen(function<void()> releaseHydrogen) { int rounds = permits(); "
    "releaseHydrogen(); }\n"
    "  void oxygen(void (*releaseOxygen)()); };\n"
    "void H2O::oxygen(void (*f)()) { lock_guard<mutex> g(talk); if (options.fair) sem_wait(&gate); "
    "}\n"
    "int H2O::most = 2;\n";

#define MAIN(body) "int main() { " body " }"
#define RUNS "thread t([&] { h.hydrogen(releaseHydrogen); }); t.join();"

static void judge(const char *driver, const char *set_up, const char *says)
{
    char *source = test_format("%s%s", solution, driver), *code = cpp_outline_code(source);
    struct error error = { 0 };
    const bool plain = cpp_driver_is_plain(
        code, "H2O", (const char *const[]){ "hydrogen", "oxygen", set_up }, &error);
    if (says ? plain || !strstr(error.text, says) || !strstr(error.text, "line 12 ") : !plain)
        fail_msg("%s\n%s", driver, plain ? "is taken to be plain" : error.text);
    free(code);
    free(source);
}

static void a_demonstration_is_plain(void **state)
{
    (void)state;
    static const char *const drivers[] = {
        "H2O unused(3);",
        MAIN("H2O h; " RUNS),
        MAIN("H2O h; auto f = async([&] { h.oxygen(0); }); f.get(); return h.seen();"),
        MAIN("H2O h{}, g = H2O(), all[2] = {}; H2O *p = new H2O(), &r = h; delete p;"),
        MAIN("auto p = make_shared<H2O>(); unique_ptr<H2O> q(new H2O); q.reset(); p.get();"),
        MAIN("H2O h; v.emplace_back(&H2O::hydrogen, &h, releaseHydrogen); "
             "v.push_back(thread(&H2O::oxygen, ref(h), [] { limit++; }));"),
        MAIN("H2O h; result = \"\"; cin >> rounds; " RUNS " h.report(); limit = 0;"),
        MAIN(
            "H2O h; cout << h.n << h.made() << H2O::most; if (limit == 2 && limit <= N && h.n) {}"),
        MAIN("H2O h; int limit = 3; limit++; lock_guard<mutex> g(talk); result.count('H');"),
        "void run(H2O &h, int n) { " RUNS " } " MAIN("H2O h; run(h, limit); h.report();"),
        "H2O h; void *go(void *p) { ((H2O *)p)->oxygen(0); } " MAIN("go(&h); sem_destroy(&gate);"),
        "void test(string s) { H2O h; " RUNS " } " MAIN("test(\"HOH\"); test(\"OOHHHH\");"),
        "struct Job { H2O *h; int n; }; " MAIN("H2O h; Job job; job.h = &h; job.n = 1;"),
        MAIN("H2O h; auto go = [&](H2O &it) { it.oxygen(0); }; static_cast<H2O *>(p)->oxygen(0);"),
    };
    for (size_t i = 0; i < ARRAY_LEN(drivers); i++)
        judge(drivers[i], "h2oCreate", NULL);
}

static void arguments_are_noticed(void **state)
{
    (void)state;
    static const char *const drivers[] = {
        MAIN("H2O h(3);"),
        MAIN("H2O h{ .n = 3 };"),
        MAIN("H2O h = 3;"),
        MAIN("H2O h = { 3 };"),
        MAIN("H2O g, h(3);"),
        MAIN("auto h = H2O(3);"),
        MAIN("H2O *h = new H2O{ 3 };"),
        MAIN("auto h = std::make_unique<H2O>(3);"),
        MAIN("optional<H2O> h; h.emplace(3);"),
        MAIN("H2O all[1] = { 3 };"),
        "static H2O h(3); " MAIN(""),
        "using Water = H2O; " MAIN("Water h(3);"),
        "typedef H2O Water; " MAIN("Water h(3);"),
        "struct Lab { H2O h; Lab() : h(3) {} }; " MAIN("Lab lab;"),
        "struct Fair : H2O {}; " MAIN("Fair h;"),
        "void test(int n) { H2O h(n); } " MAIN("test(3);"),
        MAIN("{ H2O h; " RUNS " } H2O h(3);"),
    };
    for (size_t i = 0; i < ARRAY_LEN(drivers); i++)
        judge(drivers[i], "h2oCreate", "arguments");
}

static void a_later_change_is_noticed(void **state)
{
    (void)state;
    static const char *const drivers[][2] = {
        { MAIN("H2O h; h.init(3);"), "through init" },
        { MAIN("H2O h; h.open();"), "--setup open" },
        { MAIN("auto h = make_unique<H2O>(); h->init();"), "--setup init" },
        { MAIN("H2O h; h.count += 3;"), "through count" },
        { "struct Job { int n; }; " MAIN("H2O h; h.n = 3;"), "through n" },
        { MAIN("H2O h; cin >> h.n;"), "through n" },
        { MAIN("H2O h; h.door.release();"), "through door" },
        { MAIN("H2O h; sem_init(&h.door, 0, 2);"), "through door" },
        { MAIN("H2O h; thread t(&H2O::serve, &h);"), "through serve" },
        { MAIN("H2O::most = 3; H2O h;"), "through most" },
        { MAIN("limit = 3; H2O h;"), "through limit" },
        { MAIN("H2O h; table[0]++;"), "through table" },
        { MAIN("H2O h; options.fair = true;"), "through options" },
        { MAIN("H2O h; sem_init(&gate, 0, 2);"), "through gate" },
        { "void set(int to, int &it) { it = to; } " MAIN("set(3, limit);"), "through limit" },
        { "template <class T> void tune(T &it) { it.init(3); } " MAIN("H2O h; tune(h);"),
          "through init" },
        { "H2O h; void prepare() { h.init(3); } " MAIN("prepare();"), "through init" },
        { MAIN("H2O h; auto run = [&]() { " RUNS " }; h.init(3); run();"), "through init" },
        { MAIN("H2O h; auto run = [&](int n) mutable -> void { " RUNS " }; h.init(3);"),
          "through init" },
        { MAIN("{ H2O h; " RUNS " } H2O h; h.init(3);"), "through init" },
        { MAIN("H2O h; " RUNS " h.init(3); " RUNS), "through init" },
        { MAIN("H2O h; thread other(load); other.join(); h.init(3); " RUNS), "through init" },
    };
    for (size_t i = 0; i < ARRAY_LEN(drivers); i++)
        judge(drivers[i][0], "h2oCreate", drivers[i][1]);
}

static void a_set_up_function_stands_only_for_itself(void **state)
{
    (void)state;
    judge(MAIN("H2O h; h.next();"), "h2oCreate", "through next");
    judge(MAIN("H2O h; h.init();"), "init", NULL);
    judge(MAIN("H2O h; h.init(3);"), "init", "through init");
    judge(MAIN("H2O h(3); h.init();"), "init", "arguments");
    judge("void prepare() { limit = 3; } " MAIN("prepare(); H2O h;"), "prepare", NULL);
    judge("H2O h; void prepare() { h.init(3); } " MAIN("prepare();"), "prepare", "through init");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_demonstration_is_plain),
        cmocka_unit_test(arguments_are_noticed),
        cmocka_unit_test(a_later_change_is_noticed),
        cmocka_unit_test(a_set_up_function_stands_only_for_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
