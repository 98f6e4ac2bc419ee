/* A user's file, as its host sees it: one H and then one O run under a host that never blocks. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <uchar.h>
#include <unistd.h>

#include "base/child.h"
#include "base/file.h"
#include "engine/machine/primitives.h"
#include "program/api/fault.h"
#include "program/api/parts.h"
#include "program/loader/solution.h"
#include "support/scratch.h"
#include "support/test.h"

_Static_assert(offsetof(struct soft_mutex, type) == offsetof(pthread_mutex_t, __data.__kind),
               "a static initializer gives a mutex its type without any call");

enum memory { LIBC, ARENA };
enum { ARENA_SIZE = 4096 };

/* Shared with the child. */
struct record {
    struct fault_report words;
    char text[8192]; /* "op name@line " for each call */
    char parts[1024];
};

struct recorder {
    struct host host;
    const struct solution *solution;
    const struct program *program;
    struct water *water;
    struct record *record;
    enum memory memory;
    bool listening;
    void *result;       /* of the thread last started */
    struct host ids[4]; /* a thread's id is the address of a host */
    size_t started;
};

#define APPEND(buffer, ...)                                                                        \
    snprintf((buffer) + strlen(buffer), sizeof(buffer) - strlen(buffer), __VA_ARGS__)

static void run_thread(struct recorder *starter, const struct start_routine *launch)
{
    struct recorder started = *starter;
    host_enter(&started.host);
    starter->result = launch->body(launch->argument);
    host_enter(&starter->host);
}

static int perform(struct host *host)
{
    struct recorder *recorder = (struct recorder *)host;
    const struct call call = host->call;
    const bool bonds = call.op == OP_BOND_BEGIN || call.op == OP_BOND_END;
    static struct origins none;
    const struct name_query query = { .address = call.object, .origins = &none };
    const struct variable_name name = recorder->program->name_of(recorder->water, &query);
    if (recorder->listening && bonds)
        APPEND(recorder->record->text, "%c%c@%d ", call.op == OP_BOND_BEGIN ? '+' : '-',
               "OH"[call.argument], call.line);
    else if (recorder->listening)
        APPEND(recorder->record->text, "%s %s@%d ", op_names[call.op],
               strchr(name.text, ' ') ? "?" : name.text, call.line);
    if (call.op == OP_THREAD_CREATE) {
        assert_in_range(recorder->started, 0, ARRAY_LEN(recorder->ids) - 1);
        *(void **)call.other = &recorder->ids[recorder->started++];
        run_thread(recorder, call.object);
    } else if (call.op == OP_THREAD_JOIN) {
        *(void **)call.other = recorder->result;
    } else if (call.op == OP_SEM_GETVALUE) {
        *(int *)call.other = 7;
    }
    if (host->deadline)
        return ETIMEDOUT;
    return call.op == OP_SEM_TRYWAIT ? EAGAIN : call.op == OP_TRYLOCK ? EBUSY : 0;
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    (void)host;
    if (kind != OBJECT_MEMORY && kind != OBJECT_FRAME)
        *(int *)object = value;
}

static void work(int socket, void *context)
{
    (void)socket;
    static const struct host_type type = { .perform = perform, .prepare = prepare };
    struct recorder *recorder = context;
    struct problem problem = { 0 };
    struct error error;
    fault_listen(&recorder->record->words);
    molecule_parse(&problem.molecule, "OH2", &error);
    const struct program *program = solution_load(recorder->solution, &problem, &error);
    if (!program)
        fault_limit(error.text);
    recorder->program = program;
    recorder->water = memory_new(1, program->size);
    recorder->host.type = &type;
    if (recorder->memory == ARENA) {
        recorder->host.arena = memory_new(1, sizeof(struct arena) + ARENA_SIZE);
        recorder->host.arena->capacity = ARENA_SIZE;
    }
    host_enter(&recorder->host);
    program->init(recorder->water);

    struct parts parts = { 0 };
    program->list_variables(recorder->water, &parts);
    for (int i = 0; i < parts.count; i++)
        APPEND(recorder->record->parts, "%s:%c ", parts.items[i].name,
               "-slcb---n"[parts.items[i].role]);
    recorder->listening = true;
    program->join(recorder->water, &(struct atom){ .element = 1 });
    program->join(recorder->water, &(struct atom){ .element = 0 });
    APPEND(recorder->record->text, "end");
}

static struct record run(const struct solution *solution, enum memory memory)
{
    struct record *shared =
        mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(shared != MAP_FAILED);
    struct recorder recorder = { .solution = solution, .record = shared, .memory = memory };
    struct child child;
    struct error error;
    REQUIRE(child_start(&child, work, &recorder, CHILD_KEEPS_STDERR, &error));
    char nothing = 0;
    child_receive(child.socket, &nothing, 1);
    child_reap(&child, true);
    const struct record record = *shared;
    munmap(shared, sizeof *shared);
    return record;
}

static struct solution *compile_as(const char *folder, const char *name, const char *source,
                                   enum solution_build build)
{
    scratch_write(folder, name, source);
    char *path = test_format("%s/%s", folder, name), *diagnostics = NULL;
    struct error error;
    struct solution *solution = solution_compile(path, build, &diagnostics, &error);
    if (!solution)
        test_fail("%s\n%s\n%s", source, error.text, diagnostics ? diagnostics : "");
    free(path);
    return solution;
}

static struct record record_of(const char *folder, const char *source, enum solution_build build)
{
    struct solution *solution = compile_as(folder, "mine.c", source, build);
    const struct record record = run(solution, LIBC);
    solution_free(solution);
    return record;
}

static void assert_calls(const char *folder, const char *source, const char *calls)
{
    const struct record record = record_of(folder, source, SOLUTION_INSTRUMENTED);
    assert_string_equal(record.words.text, "");
    assert_matches(record.text, calls);
}

static void assert_path_refused(const char *path, const char *pattern)
{
    char *diagnostics = NULL;
    struct error error;
    if (solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error))
        test_fail("accepted, instead of: %s", pattern);
    char *told = test_format("%s\n%s", error.text, diagnostics ? diagnostics : "");
    assert_matches(told, pattern);
    free(told);
    free(diagnostics);
}

static void assert_refused(const char *folder, const char *source, const char *pattern)
{
    scratch_write(folder, "mine.c", source);
    char *path = test_format("%s/mine.c", folder);
    assert_path_refused(path, pattern);
    free(path);
}

#define IDLE_OXYGEN "void oxygen(void) {}\n"
#define BOTH_RELEASED "^\\+H@2 -H@2 \\+O@3 -O@3 end$"
#define RELEASING                                                                                  \
    "void hydrogen(void) { releaseHydrogen(); }\nvoid oxygen(void) { releaseOxygen(); }\n"

static const char textbook[] =
    "typedef struct { sem_t hSem, sems[2]; int count; long big; struct { pthread_mutex_t m; } in;\n"
    "  pthread_cond_t *c; pthread_barrier_t b; } Water; int total;\n"
    "Water *h2oCreate() { Water *w = calloc(1, sizeof *w); w->c = calloc(1, sizeof *w->c);\n"
    "  pthread_barrier_init(&w->b, NULL, 3); return w; }\n"
    "void hydrogen(Water *w) { sem_wait(&w->hSem);\n"
    "  w->count++;\n"
    "  releaseHydrogen(); pthread_barrier_wait(&w->b); }\n"
    "void oxygen(Water *w) { pthread_mutex_lock(&w->in.m); total = 1;\n"
    "  sem_post(&w->sems[1]); }\n"
    "void h2oFree(Water *w) { pthread_cancel(0); }\n";

static void calls_and_accesses_have_names_and_lines(void **state)
{
    const struct record record = record_of(*state, textbook, SOLUTION_INSTRUMENTED);
    assert_string_equal(record.text,
                        "sem-wait hSem@5 read count@6 write count@6 +H@7 -H@7 barrier-wait b@7 "
                        "lock in.m@8 write total@8 sem-post sems[1]@9 end");
    assert_string_equal(record.parts, "hSem:s sems[0]:s sems[1]:s in.m:l c:c b:b count:n total:n ");
}

static void a_plain_build_routes_only_synchronization(void **state)
{
    assert_string_equal(record_of(*state, textbook, SOLUTION_PLAIN).text,
                        "sem-wait hSem@5 +H@7 -H@7 barrier-wait b@7 lock in.m@8 "
                        "sem-post sems[1]@9 end");
}

static void releases_are_seen_however_they_are_declared(void **state)
{
    static const char *const sources[] = {
        "\n" RELEASING,
        "extern int releaseHydrogen(void), releaseOxygen(void);\n" RELEASING,
        "static inline void releaseHydrogen() { puts(\"H\"); } inline void releaseOxygen() "
        "{}\n" RELEASING,
        "\n" RELEASING "void releaseHydrogen(void) {} void releaseOxygen(void) {}",
        "typedef void (*F)(void); void *h2oCreate() { return 0; }\n"
        "void hydrogen(void *o, F f) { f(); }\nvoid oxygen(F releaseOxygen) { releaseOxygen(); }",
        "typedef int bool; sem_t sleep, index;\n" RELEASING,
        "\nstatic void *hydrogen(void *a) { releaseHydrogen(); return a; }\n"
        "static void *oxygen(void *a) { releaseOxygen(); pthread_exit(a); }\n"
        "int main() { srand(time(0)); hydrogen(0); oxygen(0); return scanf(\"\") + fork(); }",
        "\xef\xbb\xbf\r\nvoid\xc2\xa0hydrogen(void) { releaseHydrogen(); }\r\n"
        "void oxygen(void) { releaseOxygen(); } // \\",
    };
    for (size_t i = 0; i < ARRAY_LEN(sources); i++)
        assert_calls(*state, sources[i], BOTH_RELEASED);
    assert_matches(record_of(*state, sources[2], SOLUTION_PLAIN).text, BOTH_RELEASED);
    assert_calls(*state, "int n; void releaseHydrogen() { n = 1; }\n" RELEASING,
                 "^\\+H@2 write n@1 -H@2 ");
    assert_calls(*state, "void (*releaseHydrogen)(void);\n" RELEASING, "\\+H@2 -H@2 ");
}

static void any_file_name_and_a_local_header_will_do(void **state)
{
    scratch_write(*state, "local.h", "sem_t s;\nstatic void take(void) { sem_wait(&s); }\n");
    struct solution *solution =
        compile_as(*state, "-o \"$(x)\\ \xc3\xa9\n.txt",
                   "#include \"local.h\"\nvoid hydrogen() {\ttake(); sem_post(&s); }\n" IDLE_OXYGEN,
                   SOLUTION_INSTRUMENTED);
#ifdef __x86_64__
    assert_string_equal(run(solution, LIBC).text, "sem-wait s@2 sem-post s@2 end");
#else
    assert_string_equal(run(solution, LIBC).text, "sem-wait s@0 sem-post s@2 end");
#endif
    assert_matches(solution_source(solution), "hydrogen\\(\\) \\{   take");
    solution_free(solution);
}

static void atomics_are_steps_and_compute_what_they_should(void **state)
{
    assert_calls(*state,
                 "atomic_int n = 5; atomic_flag f; long wide; char small;\n"
                 "void hydrogen() { assert(n++ == 5 && n == 6);\n"
                 "  assert(!atomic_flag_test_and_set(&f) && atomic_flag_test_and_set(&f));\n"
                 "  int e = 1; assert(!atomic_compare_exchange_weak(&n, &e, 9) && e == 6);\n"
                 "  assert(atomic_compare_exchange_strong(&n, &e, 9) && n == 9);\n"
                 "  assert(__sync_sub_and_fetch(&wide, 1L << 40) == -(1L << 40));\n"
                 "  assert(__sync_bool_compare_and_swap(&small, 0, 3)); __sync_synchronize();\n"
                 "  assert(__atomic_fetch_or(&small, 4, 0) == 3 && small == 7); }\n" IDLE_OXYGEN,
                 "atomic n@2 .*atomic n@2 .*atomic f@3 atomic f@3 .*atomic wide@6 .*end$");
}

static void library_calls_keep_their_conventions(void **state)
{
    assert_calls(
        *state,
        "sem_t s; mtx_t m; cnd_t c; char text[8], copy[8]; int first, onces;\n"
        "pthread_once_t o; static void count(void) { onces++; } static struct timespec soon(void) "
        "{ struct timespec t; clock_gettime(CLOCK_REALTIME, &t); t.tv_sec++; return t; }\n"
        "__attribute__((constructor)) static void early(void) { first = 1; }\n"
        "static void *leave(void *x) { pthread_exit(x); } static int give(void *x) { return -4; }\n"
        "void hydrogen() { assert(sem_trywait(&s) == -1 && errno == EAGAIN && first);\n"
        "  struct timespec t = soon();\n"
        "  assert(sem_timedwait(&s, &t) == -1 && errno == ETIMEDOUT && sem_wait(&s) == 0);\n"
        "  assert(mtx_trylock(&m) == thrd_busy && cnd_timedwait(&c, &m, &t) == thrd_timedout);\n"
        "  int v; sem_getvalue(&s, &v); assert(v == 7); usleep(5);\n"
        "  pthread_t id; void *r; pthread_create(&id, 0, leave, &s); pthread_join(id, &r);\n"
        "  thrd_create(&id, give, 0); thrd_join(id, &v); assert(r == &s && v == -4);\n"
        "  pthread_once(&o, count); pthread_once(&o, count); assert(onces == 1); }\n"
        "void oxygen() { sprintf(text, \"%d%s\", 4, \"2\");\n"
        "  memcpy(copy, text, 3);\n"
        "  fprintf(stderr, \"%f %.2f %s\", 1.0, 2.0, copy); __asm__ volatile(\"\" ::: "
        "\"memory\");\n"
        "  int *p = realloc(calloc(1, 4), 64); assert(!*p && !strcmp(copy, \"42\")); free(p); }\n",
        "write text\\[0\\]@13 read text\\[0\\]@14 write copy\\[0\\]@14 read copy\\[0\\]@15 .*end$");
}

static void entries_get_their_arguments_in_any_order(void **state)
{
    static const char *const lists[] = { "H, O", "W, H, O", "H, W, O", "O, H, W", "H, W", "W, H" };
    static const char *const results[] = { "void", "void *", "int" };
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++) {
        char *source = test_format(
            "#define W int *w\n#define H void (*hydrogen)(void)\n#define O void (*oxygen)(void)\n"
            "int n = 7, *w = &n; int *h2oCreate(void) { return &n; } void oxygen(void) {}\n"
            "%s hydrogen(%s) { assert(w == &n); hydrogen(); oxygen(); }\n",
            results[i % 3], lists[i]);
        assert_calls(*state, source,
                     strchr(lists[i], 'O') ? "[+]H@5 -H@5 [+]O@5 -O@5 " : "[+]H@5 -H@5 [^+]*$");
        free(source);
    }
}

static void a_format_reads_the_string_after_every_kind_of_argument(void **state)
{
    assert_calls(
        *state,
        "char text[4]; void oxygen() {}\n"
        "void hydrogen() { printf(\"%c %hd %d %ld %lld %zu %p %f %Lf %*d %s\", 'a', 1, 2, 3L, 4LL, "
        "sizeof text, (void *)5, 6.0, 7.0L, 8, 9, text); }\n",
        "read text\\[0\\]@2 ");
}

static void faults_say_what_and_where_with_either_heap(void **state)
{
    static const struct {
        const char *body, *words;
    } cases[] = {
        { "int *p = malloc(8); n = p[1] + 1;", "^uses a value that was never initialized" },
        { "int *p = calloc(1, 8); free(p); *p = 1;", "^uses memory that has been freed" },
        { "int *p = malloc(8); p[2] = 1;", "past the end of a block" },
        { "sem_init(malloc(8), 0, 1);", "past the end of a block" },
        { "void *p = malloc(8); free(p); free(p);", "^frees the same memory twice" },
        { "free(&n + 1);", "^frees memory that did not come from malloc" },
        { "sem_wait(malloc(sizeof(sem_t)));", "^uses a semaphore that was never initialized" },
        { "void *p = calloc(1, 48); free(p); cnd_signal(p);", "condition variable .* freed" },
        { "static mtx_t m; mtx_destroy(&m); mtx_lock(&m);", "mutex .* destroyed" },
        { "sem_post(q);", "^uses a semaphore .* through a null pointer" },
        { "static pthread_barrier_t b; pthread_barrier_wait(&b);", "barrier that was never" },
        { "static pthread_barrier_t b; pthread_barrier_init(&b, 0, 0);", "barrier .* of size 0" },
        { "n = *(int *)q;", "follows a null pointer" },
        { "exit(0);", "^calls exit\\(0\\)" },
        { "getchar();", "^reads standard input" },
        { "assert(n > 0);", "^fails an assertion at line 2: n > 0$" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *source =
            test_format("int n; void *q;\nvoid hydrogen() { %s }\n" IDLE_OXYGEN, cases[i].body);
        struct solution *solution = compile_as(*state, "mine.c", source, SOLUTION_INSTRUMENTED);
        for (enum memory memory = LIBC; memory <= ARENA; memory++) {
            const struct fault_report words = run(solution, memory).words;
            assert_matches(words.text, cases[i].words);
            assert_matches(words.text, "at line 2");
            assert_int_equal(words.line, 2);
            assert_int_equal(words.kind,
                             strstr(cases[i].words, "past the end") ? FAULT_OVERRUN : FAULT_CRASH);
        }
        solution_free(solution);
        free(source);
    }
}

static void a_full_arena_is_a_limit_and_no_verdict(void **state)
{
    struct solution *solution =
        compile_as(*state, "mine.c", "void *p; void hydrogen() { p = malloc(5000); }\n" IDLE_OXYGEN,
                   SOLUTION_INSTRUMENTED);
    assert_int_equal(run(solution, ARENA).words.kind, FAULT_LIMIT);
    assert_matches(run(solution, LIBC).text, "end$");
    solution_free(solution);
}

static void what_cannot_be_modelled_is_refused_by_name(void **state)
{
    static const struct {
        const char *source, *pattern;
    } cases[] = {
        { "int main() { fork(); }\nvoid hydrogen() { fork(); }", "mine.c:2: uses fork, " },
        { "void hydrogen() { sem_wiat(0); }", "mine.c:1: uses sem_wiat, .* does not define" },
        { "_Thread_local int n; void hydrogen() { n++; }", "thread-local" },
        { "int n;\nvoid hydrogen() { asm(\"nop; .byte 0,0,0,0\"); }",
          "mine.c:2: .*inline assembly" },
        { "void hydrogen() { while (time(0) % 2); }", "mine.c:1: uses time, " },
        { "sem_t s; static long now(void) { return time(0); } void hydrogen() {\n"
          "  struct timespec t = { now() }; while (now() < t.tv_sec + 5) sem_timedwait(&s, &t); }",
          "mine.c:1: uses time, .*line 2" },
        { "__attribute__((no_sanitize_thread)) void hydrogen() {}", "poisoned" },
        { "#define releaseHydrogen() puts(\"H\")\nvoid hydrogen() {}",
          "line 1: .*must be functions" },
        { "Here it is:\n```c\nvoid hydrogen() {}\n```", "line 2 is a Markdown fence" },
        { "{\\rtf1\\ansi void hydrogen() \\{\\}}", "rich text" },
        { " 1  void hydrogen() {\n 2  }", "begin with their numbers" },
        { "class H2O:\n    def hydrogen(self): pass", "name it FILE.py" },
        { "class H2O { void hydrogen(Runnable releaseHydrogen) {} }", "name it FILE.java" },
        { "void hydrogen() { \u200bfork\u2060(); }", "mine.c:1: uses fork, " },
        { "void hydrogen(int id) {}", "parameter \"id\"" },
        { "void hydrogen(struct { int n; } *w) {}", "no h2oCreate" },
        { "sem_t s; void hydrogen() {}\nint main() { sem_init(&s, 0, 2); }",
          ":2: .*in main\\(\\)" },
        { "void Hydrogen() {}", "no function hydrogen" },
        { "void hydrogen() {\n  nothing++; }", "mine.c:2:3: error: .*nothing" },
        { "#include <mutex>\nclass H2O { std::mutex m; };", "C\\+\\+" },
    };
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        char *source = test_format("%s\n" IDLE_OXYGEN, cases[i].source);
        assert_refused(*state, source, cases[i].pattern);
        free(source);
    }
}

static void what_is_no_solution_gets_a_clear_error(void **state)
{
    assert_refused(*state, " \r\n", "mine.c: is empty");
    assert_refused(*state, "int main() {}", "neither hydrogen");
    assert_path_refused(*state, "directory|folder");
    assert_path_refused("/dev/null/mine.c", "/dev/null/mine.c");

    static const char16_t utf16[] = u"\ufeffvoid hydrogen(void) {}";
    char *path = test_format("%s/mine.c", (char *)*state);
    struct error error;
    assert_true(file_write(path, utf16, sizeof utf16 - sizeof *utf16, FILE_REPLACE, &error));
    assert_path_refused(path, "UTF-16.*save it as UTF-8");
    free(path);
}

static void the_compiler_leaves_nothing_behind(void **state)
{
    char *temporary = scratch_create();
    setenv("TMPDIR", temporary, 1);
    solution_free(compile_as(*state, "mine.c", RELEASING, SOLUTION_PLAIN));
    assert_refused(*state, "void hydrogen(", "does not compile");
    char *usual = memory_string(getenv("CC"));
    setenv("CC", "no-such-compiler", 1);
    assert_refused(*state, RELEASING, "cannot run the C compiler \"no-such-compiler\"");
    setenv("CC", usual ? usual : "", 1);
    unsetenv("TMPDIR");
    REQUIRE(rmdir(temporary) == 0);
    free(usual);
    free(temporary);
}

static void only_water_can_be_asked_for(void **state)
{
    (void)state;
    static const char *const formulas[] = { "H2O", "OH2", "H2O2", "CO2", "H2O,HO2" };
    struct error error;
    for (size_t i = 0; i < ARRAY_LEN(formulas); i++) {
        struct problem problem = { 0 };
        assert_true(molecule_parse(&problem.molecule, formulas[i], &error));
        assert_int_equal(solution_accepts(&problem, &error), i < 2);
        problem.has_leader = true;
        assert_false(solution_accepts(&problem, &error));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(calls_and_accesses_have_names_and_lines),
        SCRATCH_TEST(a_plain_build_routes_only_synchronization),
        SCRATCH_TEST(releases_are_seen_however_they_are_declared),
        SCRATCH_TEST(any_file_name_and_a_local_header_will_do),
        SCRATCH_TEST(atomics_are_steps_and_compute_what_they_should),
        SCRATCH_TEST(library_calls_keep_their_conventions),
        SCRATCH_TEST(entries_get_their_arguments_in_any_order),
        SCRATCH_TEST(a_format_reads_the_string_after_every_kind_of_argument),
        SCRATCH_TEST(faults_say_what_and_where_with_either_heap),
        SCRATCH_TEST(a_full_arena_is_a_limit_and_no_verdict),
        SCRATCH_TEST(what_cannot_be_modelled_is_refused_by_name),
        SCRATCH_TEST(what_is_no_solution_gets_a_clear_error),
        SCRATCH_TEST(the_compiler_leaves_nothing_behind),
        cmocka_unit_test(only_water_can_be_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
