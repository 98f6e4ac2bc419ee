/* Which uses of random numbers, clocks and thread ids are accepted. */
#include <stdlib.h>
#include <string.h>

#include "program/flow/flow.h"
#include "program/loader/solution.h"
#include "support/scratch.h"
#include "support/test.h"

#define COMMON                                                                                     \
    "#include <math.h>\n#include <stdarg.h>\n#include <sys/syscall.h>\n"                           \
    "sem_t s; pthread_mutex_t m; pthread_cond_t c; int n, table[4]; void oxygen(void) {}\n"

/* Each is the rest of a file, from its line 5. */
static const char *const harmless[] = {
    "struct a { int delay, n; }; struct b { long n; char *s; };\n"
    "static void *get(size_t n) { void *p = malloc(n); assert(p); if (!p) abort();\n"
    "  memset(p, 0, n); return p; }\n"
    "void *f(void *p) { return p; }\n"
    "void hydrogen() { struct a *a = get(sizeof *a); struct b *b = get(sizeof *b);\n"
    "  a->delay = rand(); usleep(a->delay); if (a->n || b->n) n++; pthread_t *t = get(8);\n"
    "  pthread_create(t, 0, f, 0); t = realloc(t, 16); pthread_join(*t, 0); releaseHydrogen(); }",

    "static int between(int a, int b) { return a + rand() % (b - a); }\n"
    "static void nap(int most) { if (most > 0) usleep(between(0, most) * 1000); }\n"
    "static void maybe(void) { if (random() % 2) return; sched_yield(); }\n"
    "int longest = 5; void *h2oCreate() { srand(time(NULL) ^ getpid()); return 0; }\n"
    "void hydrogen() { nap(n); sem_wait(&s); maybe(); int d = rand() % 9; sleep(d > 3 ? 3 : d);\n"
    "  unsigned seed = (unsigned)pthread_self(); if (rand_r(&seed) & 1) usleep(longest);\n"
    "  usleep(-log(1 - drand48()) * 1e3); for (int i = 0; i < rand() % 9; i++) sched_yield();\n"
    "  struct timespec t = { 0, lrand48() % 1000 };\n"
    "  while (nanosleep(&t, &t) == -1 && errno == EINTR) continue;\n"
    "  switch (rand() % 3) { case 0: puts(\"a\"); break; default: fputs(\"b\", stderr); }\n"
    "  assert(n >= 0); releaseHydrogen(); }",

    "static void add(struct timespec *t, long ms) { t->tv_nsec += ms * 1000000;\n"
    "  while (t->tv_nsec >= 1000000000) { t->tv_nsec -= 1000000000; t->tv_sec++; } }\n"
    "static double now(void) { struct timeval v; gettimeofday(&v, 0);\n"
    "  return v.tv_sec + v.tv_usec / 1e6; }\n"
    "static void say(const char *f, ...) { char b[80], d[20]; time_t t = time(0); va_list a;\n"
    "  strftime(d, sizeof d, \"%T\", localtime(&t)); va_start(a, f); vsnprintf(b, 80, f, a);\n"
    "  va_end(a); printf(\"%s %lx %ld %s\", d, pthread_self(), syscall(SYS_gettid), b); }\n"
    "struct w { int count; double start; struct timespec limit; atomic_long waited; } w;\n"
    "void hydrogen() { struct w *p = &w; p->start = now(); struct timespec t;\n"
    "  clock_gettime(CLOCK_MONOTONIC, &t); add(&t, 5 + rand() % 9); p->limit = t;\n"
    "  if (p->limit.tv_nsec > 5) p->limit.tv_sec++;\n"
    "  while (p->count < 2) if (pthread_cond_clockwait(&c, &m, 1, &p->limit)) break;\n"
    "  double took = now() - p->start; atomic_fetch_add(&p->waited, (long)took);\n"
    "  say(\"%f %s\", p->count / took, took > 1 ? \"slow\" : \"quick\"); p->count++; }",

    "struct waiter { pthread_t id; int turns; struct waiter *next; } *head; pthread_t owner;\n"
    "_Atomic(pthread_t) boss; static void *work(void *x) { return x; }\n"
    "void hydrogen() { struct waiter me = { pthread_self(), 0, head }; head = &me;\n"
    "  while (!pthread_equal(head->id, pthread_self()) || head->turns++ < 2) sem_wait(&s);\n"
    "  if (!owner || owner == me.id) sem_post(&s); printf(\"%d\", (int)me.id % 100);\n"
    "  pthread_t none = 0, t[2]; if (atomic_compare_exchange_strong(&boss, &none, me.id)) n++;\n"
    "  for (int i = 0; i < 2; i++) { pthread_create(&t[i], 0, work, 0); pthread_join(t[i], 0); } }",

    "struct link { struct link *next; }; struct stamped { time_t at; int n; struct link link; };\n"
    "struct first { struct link link; time_t at; char text[30]; int n; } all[2]; struct link "
    "*head;\n"
    "struct twin { int n; time_t at; } twin; struct other { time_t at; int n; } others[2];\n"
    "struct top { _Atomic(struct link *) head; time_t at; } top;\n"
    "void hydrogen() { int i = n; struct first *f = all + i; f->at = time(0); head = &f->link;\n"
    "  sprintf(f->text, \"%ld\", f->at); if (((struct first *)head)->n && !head->next) n++;\n"
    "  twin.at = (others + i)->at = top.at = time(0); if (twin.n || others->n) n++;\n"
    "  struct link own, *old = atomic_load(&top.head); own.next = old;\n"
    "  if (atomic_compare_exchange_weak(&top.head, &old, &own) && old->next) n++; }",

    "struct w { pthread_mutex_t m; pthread_cond_t c; time_t at; int n; struct w *self; };\n"
    "struct w w = { PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0, 0, &w };\n"
    "void hydrogen() { struct w own = { .c = PTHREAD_COND_INITIALIZER, .at = time(0) };\n"
    "  w.at = time(0); while (w.self->n || own.n) pthread_cond_wait(&own.c, &w.m); }",

    "void hydrogen() { char b[30]; int k = snprintf(b, 30, \"%ld\", time(0)); if (k < 0) abort();\n"
    "  ssize_t r = write(1, b, k); if (r == -1 && errno != EINTR) exit(1);\n"
    "  assert((k = printf(\"%d\", rand())) >= 0); releaseHydrogen(); }",

    "#include <stddef.h>\n"
    "struct link { struct link *next; } *head; struct w { time_t at; int n; struct link link; };\n"
    "void hydrogen() { struct w me = { time(0) }; head = &me.link; if (head->next) n++;\n"
    "  if (((struct w *)((char *)head - offsetof(struct w, link)))->n) n++; }",
};

static const struct {
    const char *source, *name;
} steering[] = {
    { "void hydrogen() { if (rand() % 1000 == 0) return; sem_wait(&s); }", "rand" },
    { "int f() { return random() & 1; } void hydrogen() { f() && sem_post(&s); }", "random" },
    { "void hydrogen() { int k = 0; if (drand48() < .5) k = 1; sem_init(&s, 0, k); }", "drand48" },
    { "void f(int *p) { *p = rand(); } void hydrogen() { f(&n); while (n) sem_wait(&s); }",
      "rand" },
    { "void hydrogen() { char *b; asprintf(&b, \"%d\", rand()); if (*b == '7') n++; }", "rand" },
    { "void hydrogen() { char *b; if (asprintf(&b, \"%d\", rand()) < 3) n++; }", "rand" },
    { "void hydrogen() { char b[9]; sprintf(b, \"%d\", rand()); sscanf(b, \"%d\", &n); }", "rand" },
    { "void hydrogen() { if (write(1, \"abc\", rand() % 3) == 2) n++; }", "rand" },
    { "void hydrogen() { if (fwrite(\"abc\", 1, rand() % 3, stdout)) n++; }", "rand" },
    { "void hydrogen() { if (3 - printf(\"%d\", rand()) < 0) n++; }", "rand" },
    { "void hydrogen() { int k = printf(\"%d\", rand()); k -= 3; if (k < 0) n++; }", "rand" },
    { "void hydrogen() { if (printf(\"%d\", rand()) < 0 + 3) n++; }", "rand" },
    { "void hydrogen() { table[printf(\"%d\", rand())] = 1; }", "rand" },
    { "void hydrogen() { if (sysconf(_SC_NPROCESSORS_ONLN) > 1) sem_post(&s); }", "sysconf" },
    { "void hydrogen() { table[rand() % 5] = 1; }", "rand" },
    { "void hydrogen() { usleep(100 / (rand() % 10)); }", "rand" },
    { "void hydrogen() { if (rand() % 2) n++; }", "rand" },
    { "void hydrogen() { n++; if (rand() % 2) printf(\"%d\", n); }", "rand" },
    { "void hydrogen() { assert(rand()); }", "rand" },
    { "void hydrogen() { for (;;) { if (rand() % 2) continue; sem_wait(&s); } }", "rand" },
    { "void hydrogen() { int (*f)(void) = rand; if (f()) sem_post(&s); }", "rand" },
    { "void f(int k) { if (k) sem_post(&s); } void (*g[])(int) = { f };"
      "void hydrogen() { (*g[0])(rand()); }",
      "rand" },
    { "void releaseHydrogen() {} void hydrogen() { if (rand()) releaseHydrogen(); }", "rand" },
    { "void hydrogen(void (*release)(void)) { if (rand()) release(); }", "rand" },
    { "union { int a; char b; } u; void hydrogen() { u.a = rand(); if (u.b) n++; }", "rand" },
    { "struct p { int a, *b; }; void hydrogen() { int k; struct p x = { 0, &k }, y;"
      "memcpy(&y, &x, sizeof x); *y.b = rand(); if (k) n++; }",
      "rand" },
    { "void hydrogen() { char b[9]; sprintf(b, \"%d\", rand()); if (atoi(b)) n++; }", "rand" },
    { "int f(int k, ...) { va_list a; va_start(a, k); return va_arg(a, int); }"
      "void hydrogen() { if (f(0, rand())) n++; }",
      "rand" },
    { "atomic_int a; void hydrogen() { atomic_store(&a, rand()); if (atomic_load(&a)) n++; }",
      "rand" },
    { "void *f(void *p) { if (*(int *)p) n++; return 0; } void hydrogen() { pthread_t t;"
      "int k = rand(); pthread_create(&t, 0, f, &k); }",
      "rand" },
    { "void hydrogen() { struct timespec t; clock_gettime(0, &t); long first = t.tv_sec;"
      "while (sem_timedwait(&s, &t)) if (t.tv_sec > first + 5) break; }",
      "clock_gettime" },
    { "void hydrogen() { time_t end = time(0) + 1; while (time(0) < end) continue; }", "time" },
    { "pthread_t last; void hydrogen() { if (pthread_self() < last) sem_post(&s); }",
      "pthread_self" },
    { "int last; void hydrogen() { int me = pthread_self(); if (me == last) n++; }",
      "pthread_self" },
    { "void *f(void *p) { return p; } void hydrogen() { pthread_t t; pthread_create(&t, 0, f, 0);"
      "table[t % 4]++; }",
      "pthread_create" },
};

#define SWAPPED "struct a { int x, y; } a; struct b { int y, x; } b; "
#define LINKED "struct link { int k; } *p; struct w { struct link link; int x; } w; "

/* In each, rand() reaches the condition through memory that has two types. */
static const struct {
    const char *globals, *statements, *condition;
} puns[] = {
    { SWAPPED, "a.x = rand();", "((struct b *)&a)->y" },
    { SWAPPED, "a.x = rand(); memcpy(&b, &a, sizeof a);", "b.y" },
    { SWAPPED "int f(struct b *p) { return p->y; }", "void *v = &a; a.x = rand();", "f(v)" },
    { SWAPPED "union { struct a a; struct b b; } u;", "u.a.x = rand();", "u.b.y" },
    { SWAPPED, "a.x = rand(); typeof(b) *p = (void *)&a;", "p->y" },
    { SWAPPED "struct e { struct a in; } e; struct d { struct b in; } *d;",
      "e.in.x = rand(); d = (void *)&e;", "d->in.y" },
    { "struct a { char x, y; } a; struct b { short x; } *b;", "a.y = rand(); b = (void *)&a;",
      "b->x" },
    { "struct a { int *p; } a; struct b { int *q; };", "int k = rand(); a.p = &k;",
      "*((struct b *)&a)->q" },
    { "struct { int *p; } a;", "int k = rand(); a.p = &k;", "**(int **)&a" },
    { LINKED, "w.x = rand(); p = &w.link;", "((struct w *)p)->x" },
    { LINKED, "w.link.k = rand(); p = (void *)&w;", "p->k" },
    { "struct w { int kind, x; } w;", "w.x = rand(); int *p = &w.kind;", "((struct w *)p)->x" },
    { "struct { int v[2]; } a;", "a.v[0] = rand();", "*(int *)&a" },
    { "union { int v[2]; long all; } u;", "u.v[0] = rand();", "u.all" },
    { "union { struct { int low, high; }; long all; } u;", "u.low = rand();", "u.all" },
    { "int g[2][2], flat[4];", "g[0][0] = rand(); memcpy(flat, g, sizeof g);", "flat[0]" },
    { "", "int k = rand(); long tagged = (long)&k << 8;", "*(int *)(tagged >> 8)" },
    { "void *g; void *f() { void *p = malloc(4); g = p; return p; }", "*(int *)f() = rand();",
      "*(int *)g" },
    { "void *f() { static void *p; if (!p) p = malloc(4); return p; }", "*(int *)f() = rand();",
      "*(int *)f()" },
    { "void *f() { void *p = malloc(4); memset(p, rand(), 4); return p; }", "", "*(int *)f()" },
    { "int *p;", "*p = rand(); int *q = realloc(p, 8);", "*q" },
    { "int *p;", "int k = rand(), *e = 0; __tsan_atomic_compare(&p, &e, &k, 8, 1, 5, 5);", "*p" },
};

/* The refusal; empty if it is accepted. */
static struct error refusal_of(const char *folder, const char *source)
{
    char *text = test_format("%s%s\n", COMMON, source), *path = test_format("%s/mine.c", folder);
    char *diagnostics = NULL;
    struct error error = { 0 };
    scratch_write(folder, "mine.c", text);
    solution_free(solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error));
    if (diagnostics)
        test_fail("%s", diagnostics);
    free(path);
    free(text);
    return error;
}

static void values_that_only_reach_sleeps_deadlines_and_output_are_accepted(void **state)
{
    for (size_t i = 0; i < ARRAY_LEN(harmless); i++)
        assert_string_equal(refusal_of(*state, harmless[i]).text, "");
}

static void a_value_that_steers_is_refused_by_name_and_line(void **state)
{
    for (size_t i = 0; i < ARRAY_LEN(steering); i++) {
        char *words = test_format("mine.c:5: uses %s, which is refused here", steering[i].name);
        const struct error error = refusal_of(*state, steering[i].source);
        if (!strstr(error.text, words))
            test_fail("%s\ngave: %s", steering[i].source, error.text);
        free(words);
    }
}

static bool is_defined(const void *context, const char *function)
{
    (void)context;
    return strcmp(function, "hydrogen") == 0 || strcmp(function, "f") == 0;
}

/* These need no headers, and so no compiler. */
static void a_value_is_followed_through_memory_of_two_types(void **state)
{
    (void)state;
    for (size_t i = 0; i < ARRAY_LEN(puns); i++) {
        char *text = test_format("# 1 \"a.c\"\nint n; %s void hydrogen() { %s if (%s) n++; }",
                                 puns[i].globals, puns[i].statements, puns[i].condition);
        const struct flow_request request = {
            text, "a.c", "h2oCreate", { "hydrogen", "oxygen" }, NULL, is_defined, NULL, false
        };
        struct error error = { 0 };
        if (flow_check(&request, &(struct flow_result){ 0 }, &error) ||
            !strstr(error.text, "uses rand, which is refused here"))
            test_fail("%s\ngave: %s", text, error.text);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(values_that_only_reach_sleeps_deadlines_and_output_are_accepted),
        SCRATCH_TEST(a_value_that_steers_is_refused_by_name_and_line),
        cmocka_unit_test(a_value_is_followed_through_memory_of_two_types),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
