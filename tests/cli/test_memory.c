/* What is known of a user's memory. Each case adds a few lines to a correct solution, and must get
 * the same verdict from gcc and from clang. */
#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/example.h"
#include "support/scratch.h"

#define PASSES "\"result\":\"pass\""
#define ALL_CHECKED PASSES ".*\"assumptions\":[^]]*\\](}|,\"[^n])" /* no "not_checked" */
#define RACES "\"race\":\"broken\""
/* A failure that its replay on real threads did not show would go on after the line. */
#define CRASHES(words) "\"crash\":\"The solution [^\"]*" words "[^\"]* at line [0-9]+\""
#define CRASHED "\"crash\":\"The solution fails an assertion"
#define UNSET CRASHES("never initialized")
#define RETURNED CRASHES("finished function")
#define DOUBTED "\"result\":\"inconclusive\".*\"unchecked_because\":\\{\"race\":\"At line [0-9]+"
#define UNPROVED PASSES ".*\"unchecked_because\":\\{\"race\":\"At line [0-9]+[^\"]*Sampled runs"

static const char *const compilers[] = { "CC=gcc", "CC=clang" };

static void check_file(const char *path, const char *size, const char *verdict)
{
    for (size_t i = 0; i < SEARCH_BOUND(2, 1); i++) /* one is enough under a sanitizer */
        assert_verdict(".", path, compilers[i], size, verdict);
}

/* `by_turns` halves the time: each example gets one compiler. */
static void check_examples(const char *folder, bool by_turns, const struct example *examples)
{
    for (size_t i = 0; examples[i].verdict; i++)
        for (size_t k = 0; k < (by_turns ? 1 : SEARCH_BOUND(2, 1)); k++)
            examples_check(folder, "mine.c", compilers[by_turns ? i % 2 : k],
                           EXAMPLES(examples[i]));
}

#define CHECK(...) check_examples(*state, false, EXAMPLES(__VA_ARGS__))
#define CHECK_BY_TURNS(...) check_examples(*state, true, EXAMPLES(__VA_ARGS__))
#define BIG "struct big { long a[5]; } g; "
#define VECTOR "typedef int eight __attribute__((vector_size(32))); eight v; "
#define FIELDS "struct fields { unsigned a : 2, b : 1, c : 3; char d, e; int f; }; "
#define NEW_FIELDS "struct fields *p = malloc(sizeof *p); "

static void every_access_is_seen(void **state)
{
    CHECK({ RACES, "struct { unsigned h : 10, o : 10; _Bool c; } s;", "", "s.h++;", "" },
          { "\"unchecked_because\".*attribute",
            "int n; __attribute__((optimize(\"O2\"))) int f(void) { return n; }", "", "f();", "" },
          { "\"result\":\"inconclusive\"",
            "__attribute__((target(\"bmi2\"))) int f(void) { int k; return k > 1; }", "", "",
            "f();" },
          { RACES, "#pragma GCC optimize(\"O3\")\nint n;", "", "n = 1; n = 0;", "" },
          { RACES, "char s[8];", "", "__builtin_memset(s, 1, 8);", "" },
          { RACES, "long double x;", "", "x += 1;", "" }, { RACES, VECTOR, "", "v += v;", "" },
          { RACES, BIG "struct big other;", "", "g = other;", "" },
          { RACES, BIG "long f(struct big b) { return b.a[0]; }", "", "f(g);", "g.a[4] = 1;" },
          { RACES, "struct two { int a, b; } g; struct two f(void) { return (struct two){ 1 }; }",
            "", "g = f();", "" },
          { RACES, "struct huge { long a[60]; } g; long f(struct huge b) { return b.a[0]; }", "",
            "f(g);", "g.a[59] = 1;" },
          { PASSES,
            BIG VECTOR "long double x; pthread_mutex_t m;"
                       "struct big next(struct big b) { b.a[4]++; return b; }",
            "",
            "pthread_mutex_lock(&m); g = next(g); x += 0.5; v += 1;"
            "assert(g.a[4] == 2 * x && v[7] == g.a[4]); pthread_mutex_unlock(&m);",
            "if (0) return NULL;" });
}

static void deciding_on_an_unset_value_is_a_crash(void **state)
{
    CHECK(
        { UNSET, "", "", "", "int x; if (x) sched_yield();" },
        { UNSET, "int no;", "", "",
          "bool done; if (no) done = true; bool b = 0; if (done) b = 1;" },
        { UNSET, "int positive(int n) { return n > 0; }", "", "", "int x, y = x; positive(y);" },
        { UNSET, "", "", "", "int *p; *p = 1;" },
        { UNSET, "", "", "", "double d; if (d > 1) sched_yield();" },
        { UNSET, "int n = 3;", "", "", "int a[n]; a[0] = 1; if (a[2] == 7) n++;" },
        { UNSET, FIELDS, "", "", NEW_FIELDS "p->f++;" },
        { UNSET, FIELDS, "", "", NEW_FIELDS "p->d = 1; if (p->e) free(p);" },
        { UNSET, FIELDS, "", "", NEW_FIELDS "p->a = 1; p->c = 0; if (p->b) free(p);" },
        { UNSET, FIELDS "struct fields g;", "", "", NEW_FIELDS "g = *p; if (g.f) free(p);" },
        { UNSET, "", "", "", "int *p = calloc(1, 4); p = realloc(p, 8); if (p[1]) free(p);" },
        { UNSET, "", "", "", "atomic_int *p = malloc(4); atomic_fetch_add(p, 1);" },
        { UNSET, "", "", "", "pthread_mutex_t m; pthread_mutex_lock(&m);" },
        { UNSET, "", "", "", "pthread_spinlock_t s; pthread_spin_lock(&s);" },
        { UNSET, "pthread_mutex_t m;", "", "",
          "pthread_mutexattr_t a; pthread_mutex_init(&m, &a);" },
        { UNSET, "pthread_cond_t c;", "", "", "pthread_condattr_t a; pthread_cond_init(&c, &a);" },
        { UNSET, "", "", "", "pthread_mutexattr_t a; pthread_mutexattr_settype(&a, 1);" },
        { UNSET, "void *f(void *p) { return p; }", "", "",
          "pthread_attr_t a; pthread_t t; pthread_create(&t, &a, f, 0);" });
}

static void any_value_may_be_set_and_unset_bytes_may_be_copied(void **state)
{
    CHECK({ PASSES, "struct one { unsigned char c; int i; };", "", "",
            "for (int i = 0; i < 256; i++) { struct one *p = malloc(sizeof *p), q; p->c = i;"
            "unsigned char c = i; q = *p; assert(p->c == i && q.c == c); free(p); }" },
          { PASSES, FIELDS "int first(struct fields s) { return s.a; }", "", "",
            "for (int i = 0; i < 8; i++) {" NEW_FIELDS "struct fields s; s.c = i; p->a = i;"
            "p->c = s.c; assert(p->a == i % 4 && p->c == i); p->b = 1; p->c++; p->b = 0;"
            "p->e = 190; s = *p; memcpy(p, &s, sizeof s); int unused = p->f; char c = p->d;"
            "assert(!s.b && first(s) == i % 4 && p->e == (char)190); free(p); }" },
          { PASSES, "struct wide { unsigned a : 12, b : 12; long c : 40; short d : 9; };", "", "",
            "struct wide *p = malloc(sizeof *p), s; p->b = 5; p->b++; s.a = 1; s.a += p->b;"
            "p->c = -3; s.d = p->c; assert(s.a == 7 && s.d == -3 && p->c < 0);" },
          { PASSES, "", "", "",
            "unsigned *p = aligned_alloc(64, 64); assert((long)p % 64 == 0); memset(p, 0xbe, 4);"
            "p[1] = 0xdddddddd; p[2] = 0xfafafafa; assert(p[0] + p[1] + p[2]); free(p);"
            "char *s = malloc(7), t[9]; strcpy(s, \"abcde\"); s = realloc(s, 9); sprintf(t, s);"
            "assert(s[4] == 'e' && !s[5] && t[4] == 'e'); int x; if (*s) x = 1; if (*s) x++;"
            "struct { double x, y; } u, v; u.x = 1; v = u; assert(v.x * 2 > 1);"
            "double d = x; switch (x) { case 2: d *= 2; } assert(d > 3);" });
}

#define YIELD_IF(value) "if (" value ") sched_yield();"
#define NODE "struct node { char kind; bool ready; int a[4]; } *_Atomic lent; sem_t used;"
#define LEND_NODE(set) "struct node me; " set "; lent = &me; sem_wait(&used); sem_wait(&used);"

#define LOCAL CRASHES("end of a local")

static void each_bit_of_a_local_is_set_or_not(void **state)
{
    CHECK_BY_TURNS(
        { UNSET, "", "", "", "char s[8]; s[0] = 1; int i = 1;" YIELD_IF("s[i]") },
        { UNSET, FIELDS, "", "", "struct fields s; s.a = 1;" YIELD_IF("s.b") },
        { UNSET, "", "", "", "long x; memset(&x, 0, 5);" YIELD_IF("x") },
        { UNSET, NODE "bool ready(void) { return lent->ready; }", "",
          "while (!lent); " YIELD_IF("ready()") "sem_post(&used);", LEND_NODE("me.kind = 1") },
        { UNSET, "", "", "", "char s[8]; s[0] = 'H';" YIELD_IF("strlen(s)") },
        { PASSES, "bool f(void) {} char same(char c) { return c; }", "", "",
          "char a, b = same(a); f();" },
        { UNSET, "char same(char c) { return c; }", "", "", "char a, b = same(a);" YIELD_IF("b") },
        { UNSET, "", "", "", "char s[900]; s[898] = 1; int i = 899;" YIELD_IF("s[i]") },
        { UNSET, "sem_t s;", "", "", "struct timespec t; t.tv_sec = 1; sem_timedwait(&s, &t);" },
        { UNSET, "int f(int n) { if (n) return 1; }", "", "", YIELD_IF("f(0) < 0") },
        { UNSET, "float f(int n) { if (n) return 1; }", "", "", YIELD_IF("f(0) < 0") },
        { UNSET, "", "", "", "void (*f)(void); f();" });
}

#define TOP "struct top { unsigned a : 3, b : 20; int c : 9; }; int one = 1;"

static void a_comparison_needs_only_the_bits_that_decide_it(void **state)
{
    CHECK({ PASSES, TOP, "", "",
            "struct top s; s.c = -5; assert(s.c > -6 && s.c < 3);"
            "struct { unsigned a : 23, c : 9; } u; u.c = 5; assert(u.c > 4 && u.c <= 5);"
            "long x; x |= 1L << 40; x |= 1L << one; assert(x & 1L << 40 && x >> one & 1);" });
    CHECK_BY_TURNS({ UNSET, TOP, "", "", "struct top s; s.a = 5;" YIELD_IF("s.c > 4") },
                   { UNSET, TOP, "", "", "long x; x |= 1L << 40;" YIELD_IF("x & 1L << 42") });
}

#define PAIR "typedef struct { bool set, unset; } pair;"
#define THREAD(body) "void *f(void *p) { " body " }"
#define JOINED "pthread_t t; void *r; pthread_create(&t, 0, f, 0); pthread_join(t, &r);"
#define SORTED "pair s[2]; s[0].set = s[0].unset = 1; s[1].set = 0; qsort(s, 2, sizeof *s, by_set);"
#define BY_SET PAIR "int by_set(const void *a, const void *b) { return *(bool *)a - *(bool *)b; }"

static void unset_bits_pass_through_the_library(void **state)
{
    CHECK_BY_TURNS(
        { CRASHES("gives sem_init\\(\\) a value"), "sem_t s;", "", "",
          "int n; sem_init(&s, 0, n);" },
        { UNSET, PAIR "_Atomic pair g;", "", "",
          "pair a, b; a.set = 1; g = a; b = g;" YIELD_IF("b.unset") },
        { UNSET, BY_SET, "", "", SORTED YIELD_IF("s[0].unset") },
        { UNSET, THREAD("void *r; return r;"), "", "", JOINED YIELD_IF("r") },
        { UNSET, PAIR, "", "",
          "pair a, b = { 1 }; a.set = 1; int order = memcmp(&a, &b, sizeof a);" },
        { UNSET, "", "", "", "char s[2]; s[0] = 1; void *found = memchr(s, 2, 2);" },
        { UNSET, "int order() {}", "", "", "int a[2] = { 0 }; qsort(a, 2, sizeof *a, order);" },
        { UNSET, "", "", "", "void *p; pthread_cleanup_push(free, p); pthread_cleanup_pop(0);" },
        { UNSET, "", "", "", "char s[16]; int n; sprintf(s, \"%d\", n);" },
        { UNSET, "", "", "", "char s[64]; int n; sprintf(s, \"%d%d%d%d%d\", 1, 2, 3, 4, n);" },
        { UNSET,
          "#include <stdarg.h>\nvoid put(char *s, ...) { va_list l; va_start(l, s);"
          "vsprintf(s, \"%d%f\", l); }",
          "", "", "char s[400]; double d; put(s, 1, d);" },
        { PASSES ".*such as a struct's padding", "struct s { char c; int n; }; _Atomic struct s g;",
          "", "", "struct s e; e.c = e.n = 0; atomic_compare_exchange_strong(&g, &e, e);" },
        { UNSET, "", "", "", "int saved; errno = saved;" },
        { UNSET, "", "", "", "long m; int k = 1 + __builtin_ctzl(m);" YIELD_IF("k") },
        { UNSET, "", "", "", "__int128 m, k = 3; k = m / k;" },
        { UNSET, "", "", "", "int m, (*f)(int) = abs; f(m);" },
        { UNSET, "", "", "", "union { atomic_int a; char c; } u; u.c = 0; u.a++;" });
    CHECK(
        { ALL_CHECKED,
          BY_SET THREAD("") "int *lent; void set(void) { *lent = 1; } void clean(void *p) { "
                            "*(int *)p = 1; } struct padded { char c; int n; };"
                            "_Atomic struct padded g; int (*take)(sem_t *) = sem_trywait; sem_t m;"
                            "void ignore(void *p) {}",
          "", "",
          SORTED JOINED
          "assert(s[1].unset && take(&m)); int x, y, z; printf(\"%d\", z);"
          "lent = &x; pthread_once_t once = PTHREAD_ONCE_INIT; pthread_once(&once, set);"
          "pthread_cleanup_push(clean, &y); pthread_cleanup_pop(1); assert(x + y);"
          "struct padded old = g, new; new.c = new.n = 1;"
          "while (!atomic_compare_exchange_strong(&g, &old, new)); old = g; assert(old.n);"
          "struct padded half; half.n = 1; g = half; half = g; void (*own)(void *) = ignore;"
          "void *unset; own(unset); char a[2], b[2]; *a = 1; *b = 2; assert(memcmp(a, b, 2) && "
          "*strdup(\"H\"));" });
}

static void a_crash_names_its_variable(void **state)
{
    CHECK_BY_TURNS(
        { CRASHES("initialized \\(count of O1\\)"), "", "", "", "int count; count++;" },
        { CRASHES("\\(t.tv_nsec of O1\\)"), "", "", "",
          "struct timespec t; t.tv_sec = 0; nanosleep(&t, 0);" },
        { CRASHES("pointer .*\\(obj->head\\)"), "struct s { int *head; } *obj;", "", "",
          "obj = malloc(8); *obj->head = 1;" },
        { CRASHES("mutex .*\\(f.m of O1\\)"), "", "", "",
          "struct { int n; pthread_mutex_t m; } f; pthread_mutex_lock(&f.m);" },
        { CRASHES("global .*\\(after a\\[2\\]\\)"), "int a[3], *p = a;", "", "", "p[3] = 1;" });
}

static void a_local_lives_only_in_its_block(void **state)
{
    CHECK_BY_TURNS(
        { UNSET, "", "", "",
          "for (int i = 0; i < 2; i++) { int x; if (!i) x = 1;" YIELD_IF("x") "}" },
        { UNSET, "", "", "",
          "int i = 0; again:; bool x; if (!i++) x = 1; if (x && i < 2) goto again;" },
        { CRASHES("block .* has ended"), "", "", "", "int *p; { int x = 1; p = &x; } *p = 2;" });
}

static void a_pointer_cannot_walk_into_the_next_local(void **state)
{
    CHECK_BY_TURNS({ LOCAL, "", "", "",
                     "int b[3] = { 0 }, a[3] = { 0 }; for (int *p = a; p <= a + 3; p++) *p = 1;" },
                   { LOCAL, NODE, "", "while (!lent); int *p = lent->a, x = p[4]; sem_post(&used);",
                     LEND_NODE("") });
    CHECK({ LOCAL, "void f(int a, int b) { int *p = &b; p[1] = 1; }", "", "", "f(1, 2);" },
          { LOCAL,
            "struct s { int a[6]; }; void f(struct s x, struct s y) { int *p = x.a; p[6] = 1; }",
            "", "", "struct s x = { 0 }; f(x, x);" },
          { LOCAL, "int n = 3;", "", "", "int a[n], b[n], *p = b; p[n] = 1;" },
          { LOCAL, "int n = 3;", "", "", "char a[n], *p = a; p[-1] = 1;" });
}

static void guarded_locals_take_any_value_and_any_declaration(void **state)
{
    CHECK({ ALL_CHECKED,
            "#include <err.h>\n"
            "unsigned g = 0xc6c6c6c6; int n = 3; add(p) int *p; { n += *p; }"
            "struct s { unsigned char a, b; long c : 3, d : 40; };"
            "struct s make(int i) { return (struct s){ i, i, i, i }; }"
            "struct odd { short a, b; char c; }; struct odd same(struct odd o) { return o; }",
            "", "",
            "unsigned u = 0xc6c6c6c5, *w = malloc(4); *w = u + 1; if (*w != g) errx(1, \"no\");"
            "for (int i = 0; i < 256; i++) { unsigned char a, b = 7; short d; struct s s, t;"
            "a = i; d = i * 257; s.a = 1; s = make(i); t.d = i; t.d++;"
            "assert(a == i && b == 7 && d == (short)(i * 257) && s.b == i && t.d == i + 1); }"
            "{ int x, i = 0; do { if (i) assert(x); x = 1; } while (++i < 3); }"
            "struct { bool a : 1; long b : 53; bool c; } seven; seven.a = n; seven.b = n; "
            "assert(seven.b);"
            "struct odd o; o.b = 1; assert(same(o).b);"
            "__attribute__((cleanup(add))) int z = 1; add(&z); char v[n], m[2][3]; v[0] = m[1][2] "
            "= 1;"
            "register char r; r = 1; void *ps[2] = { ({ int in[2] = { 1 }; add(in); NULL; }) };"
            "switch (n) { char k[2]; default: *k = 0xc6; assert(*k); } __auto_type one = 1; "
            "add(&one);"
            "for (char a[2], *p = a; p < a + 2; p++) *p = 1; assert(v[0] && r);" });
}

static void frames_of_every_shape_keep_their_shadows(void **state)
{
    CHECK({ ALL_CHECKED,
            "#include <stdarg.h>\n"
            "int n = 3; void add(int *p) { ++*p; }"
            "int shrinks(void) { int c = 0; { int v[n]; v[1] = 1; add(&c); } return c; }"
            "\n#define NEST(v) for (int i = 0; i < 2; i++) { int v[n]; *v = i;\n"
            "void nests(void) { NEST(a) NEST(b) NEST(c) NEST(d) NEST(e) NEST(f) add(a); }}}}}} }"
            "int aligned(void) { _Alignas(64) int a = 1; int v[n]; add(&a); return *v = a; }"
            "static inline __attribute__((always_inline)) void inlined(int *p) { *p = 1; }"
            "bool missing(int k) { if (k) return 1; } int last(double d, int k) { return k; }"
            "int listed(int k, ...) { va_list l; va_start(l, k); return va_arg(l, long double); }",
            "", "",
            "nests(); assert(shrinks() == 1 && aligned() == 2 && listed(1, 3.0L) == 3);"
            "int x, *p = &x; inlined(p); missing(0); double d; assert(missing(*p) && last(d, "
            "abs(n)));" });
}

static void overruns_are_crashes(void **state)
{
    CHECK(
        { CRASHES("index 3 "), "int a[3], i = 3;", "", "", "a[i] = 1;" },
        { CRASHES("index -1 "), "int i = -1;", "", "", "int a[3]; a[i] = 1;" },
        { CRASHES("index 2 "), "struct { int a[2], n; } s = { .n = 2 };", "", "", "s.a[s.n] = 1;" },
        { CRASHES("end of a global"), "int a[3], b[3], *p = a;", "", "", "p[3] = 1;" },
        { CRASHES("end of a global"), "", "", "", "static char s[4]; strcat(s, \"HHOH\");" },
        { CRASHES("end of a local"), "", "", "", "char s[4]; sprintf(s, \"%d\", 1234);" },
        { CRASHES("end of a local"), "void zero(int *p) { memset(p, 0, 12); }", "", "",
          "int a[2]; zero(a);" },
        { CRASHES("end of a block"), "", "", "", "char *p = malloc(5); p[5] = 1;" },
        { CRASHES("end of a block"), "", "", "", "int *p = calloc(2, 4); p[-1] = 1;" },
        { CRASHES("freed"), "", "", "", "char *p = malloc(1); free(p); *p = 1;" },
        { CRASHES("freed"), "", "", "", "sem_t *p = calloc(1, sizeof *p); free(p); sem_post(p);" },
        { CRASHES("twice"), "", "", "", "char *p = malloc(1); free(p); free(p);" },
        { PASSES, "int a[3]; struct tail { int n, a[1]; };", "", "",
          "for (int *p = a; p < &a[3]; p++) *p = 1;"
          "struct tail *t = malloc(sizeof *t + 8); t->n = 2; t->a[t->n] = 1;" });
}

#define LEND "int *lent; void lend(void) { int x = 1; lent = &x; } "

static void a_frame_that_has_returned_is_gone_even_if_reused(void **state)
{
    CHECK(
        { RETURNED, LEND, "", "", "lend(); *lent = 2;" },
        { RETURNED, "int *lent; void f(void) { int x = 1; if (lent) *lent = 2; lent = &x; }", "",
          "", "f(); f();" },
        { RETURNED, "int *f(void) { int x = 1, *p = &x; return p; }", "", "", "if (*f()) return;" },
        { RETURNED, "void f(int **box) { int x = 1; *box = &x; }", "", "",
          "int **box = malloc(8); f(box); **box = 2;" },
        { RETURNED,
          "pthread_t t; void *f(void *p) { return (void *)(long)*(int *)p; }"
          "void start(void) { int x = 1; pthread_create(&t, 0, f, &x); }",
          "", "", "start(); pthread_join(t, 0);" },
        { RETURNED, "int *lent; void *f(void *p) { int x = 1; lent = &x; pthread_exit(p); }", "",
          "", "pthread_t t; pthread_create(&t, 0, f, 0); pthread_join(t, 0); *lent = 2;" },
        { PASSES, LEND "void set(int *p) { int y = 2, *q = &y; *p = *q; }", "", "",
          "lend(); int x; set(&x); assert(lent && x == 2);" });
}

#define LENDS(type)                                                                                \
    "typedef " type " lent; lent *_Atomic p; sem_t used; long f(lent v) { return 0; }"
#define BORROW(use) "while (!p); " use "; sem_post(&used);"
#define OWN(use) "lent mine = { 0 }; p = &mine; " use "; sem_wait(&used); sem_wait(&used);"

static void an_owner_can_race_on_its_own_local(void **state)
{
    CHECK({ RACES, LENDS("struct { atomic_long a, b, c; }"), "", BORROW("p->c++"), OWN("f(mine)") },
          { RACES, LENDS("struct { atomic_int a, b; }"), "", BORROW("p->b++"), OWN("f(mine)") },
          { RACES, LENDS("struct { unsigned a : 20; char b; }"), "", BORROW("int a = p->a"),
            OWN("mine.a = 1") },
          { RACES, LENDS("long double"), "", BORROW("lent a = *p"), OWN("mine = 1") });
}

static void an_atomic_in_a_local_is_read_only_atomically(void **state)
{
    CHECK({ PASSES, LENDS("struct { int n; atomic_int go; }"), "", BORROW("p->go = 1"),
            OWN("while (!atomic_load(&mine.go)) sched_yield()") });
}

static void an_overwritten_primitive_is_doubted_behind_another_race(void **state)
{
    CHECK({ "\"progress\":\"In this file, a primitive is overwritten", "int n; sem_t s, go;", "",
            "n++; sem_post(&go); sem_wait(&s);",
            "sem_wait(&go); sem_wait(&go); sem_init(&s, 0, 0); sem_post(&s); sem_post(&s);" });
}

#define RECORD "struct record { long a[8]; int b; } "

static void a_whole_element_too_far_is_an_overrun(void **state)
{
    CHECK({ CRASHES("global variable"), RECORD "r[2], *p = r, s[2];", "", "", "p[2].b = s[0].b;" },
          { CRASHES("block from malloc"), RECORD "*p, *q;", "", "",
            "p = calloc(2, sizeof *p); q = calloc(2, sizeof *q); p[2].b = 1;" },
          { CRASHES("index 5 "), "struct { int n; char s[5]; } *p;", "", "",
            "p = calloc(1, sizeof *p); int i = 5; p->s[i] = 1;" },
          { PASSES, "struct { int n; char s[1]; } *p;", "", "",
            "p = calloc(2, sizeof *p); int i = 5; p->s[i] = 1;" });
}

#define SWAP "atomic_int n; bool swap(int e) { return atomic_compare_exchange_weak(&n, &e, 1); }"

static void a_weak_swap_may_fail_without_cause(void **state)
{
    CHECK({ CRASHED, SWAP, "", "", "assert(swap(0));" },
          { CRASHED, SWAP, "", "", "assert(swap(0) || swap(0) || swap(0));" },
          { CRASHED, "char *p;", "", "",
            "char *e = 0; assert(__atomic_compare_exchange_n(&p, &e, \"\", 1, 5, 5));" },
          { PASSES ".*\"spin\":\"ok\"", "atomic_int n; long m;", "",
            "int e = n, tries = 0; while (!atomic_compare_exchange_weak(&n, &e, e + 1)) tries++;",
            "long e = 0; assert(__atomic_compare_exchange_n(&m, &e, -1, 0, 5, 5) && m == -1);" });
}

static void a_failure_that_only_retries_adds_few_states(void **state)
{
    (void)state;
    const struct outcome outcome = command_run(
        (struct command){ .arguments = LIST("verify", "--json", "--timeout=300s", "--molecules=2",
                                            "tests/solutions/warn_exchange_loop.c") });
    /* ASan's padding in the shims' frames holds dead values, which add states. */
    assert_matches(outcome.out, SEARCH_BOUND(PASSES ".*\"states\":1?[0-9]{3}[,}]", PASSES));
    outcome_free(outcome);
}

#define ORDERS "\n#define X(name) memory_order_##name\n"
#define LOCK(take, give)                                                                           \
    ORDERS "atomic_int l; int n; void add(void) { while (atomic_exchange_explicit(&l, 1, X(" take  \
           "))); n++; atomic_store_explicit(&l, 0, X(" give ")); }"
#define PETERSON(store, load)                                                                      \
    ORDERS "atomic_int wants[2], turn, ids; int n; void add(void) { int me = ids++;"               \
           "atomic_store_explicit(&wants[me], 1, X(" store "));"                                   \
           "atomic_store_explicit(&turn, !me, X(" store "));\n"                                    \
           "while (atomic_load_explicit(&wants[!me], X(" load ")) && turn != me);\n"               \
           "n++; atomic_store_explicit(&wants[me], 0, X(release)); }"

static void too_weak_a_memory_order_leaves_race_unchecked(void **state)
{
    CHECK({ DOUBTED, LOCK("relaxed", "release"), "", "add();", "add();" },
          { DOUBTED, LOCK("acquire", "relaxed"), "", "add();", "add();" },
          { DOUBTED, PETERSON("release", "acquire"), "", "add();", "" },
          { UNPROVED, PETERSON("seq_cst", "seq_cst"), "", "add();", "" },
          { PASSES ".*\"race\":\"ok\"", LOCK("seq_cst", "seq_cst"), "",
            "atomic_int x; atomic_init(&x, 0); add();", "add();" },
          { DOUBTED ".*too rare",
            ORDERS "atomic_int l; int n; void add(void) {"
                   "for (int i = 0; i < 500; i++) if (!atomic_exchange(&l, 1)) goto in;\n"
                   "while (atomic_exchange_explicit(&l, 1, X(relaxed)));\n"
                   "in: n++; l = 0; }",
            "", "add();", "" },
          { UNPROVED, LOCK("acquire", "release") "atomic_int count;", "",
            "atomic_fetch_add_explicit(&count, 1, X(relaxed)); add();", "add();" },
          { UNPROVED,
            ORDERS "atomic_int next, now; int n; void add(void) {"
                   "int mine = atomic_fetch_add_explicit(&next, 1, X(relaxed));\n"
                   "while (atomic_load_explicit(&now, X(relaxed)) != mine);\n"
                   "atomic_thread_fence(X(acquire)); n++; atomic_thread_fence(X(release));"
                   "atomic_store_explicit(&now, mine + 1, X(relaxed)); }",
            "", "add();", "add();" });
}

static void assert_prints(const char *folder, const char *const *arguments, const char *pattern)
{
    const struct outcome outcome =
        command_run((struct command){ .arguments = arguments, .folder = folder });
    assert_status(outcome, STATUS_PASS);
    assert_matches(outcome.out, pattern);
    outcome_free(outcome);
}

static void every_report_of_a_pass_says_what_was_not_checked(void **state)
{
    example_write(*state, "mine.c",
                  &(struct example){ "", LOCK("acquire", "release"), "", "add();", "" });
    assert_prints(*state, LIST("verify", "--molecules=1", "mine.c", "--save=out/"),
                  "^mine.c: pass, with race (and crash )?unchecked$");
    char *page = scratch_read(*state, "out/mine.c.txt");
    assert_matches(page, "^PASS, with race (and crash )?unchecked");
    assert_matches(page, "At line 3, a memory order is weaker than seq_cst");
    free(page);
    /* The parser that guards locals does not know a computed goto. */
    char *weak = scratch_read(*state, "mine.c");
    scratch_write(*state, "weak.c", weak);
    free(weak);
    example_write(*state, "mine.c",
                  &(struct example){ "", "", "", "void *p = &&on; goto *p; on:;", "" });
    const char *const *both = LIST("verify", "--molecules=1", "weak.c", "mine.c");
    assert_prints(*state, both, "^Assumes of pointers: none skips far past its object");
    assert_prints(*state, both, "^weak.c +pass .*race unchecked: At line 3, a memory order");
    assert_prints(*state, both, "^mine.c +pass .*not checked: (a pointer that walks|races on)");
    assert_prints(*state, LIST("verify", "--molecules=1", "--json", "mine.c"),
                  "\"not_checked\":\"(a pointer that walks|races on).*\"assumed_of_pointers\"");
}

static void a_run_is_saved_with_the_version_of_its_steps(void **state)
{
    example_write(*state, "mine.c", &(struct example){ "", SWAP, "", "", "assert(swap(0));" });
    const struct command save = { .arguments = LIST("verify", "mine.c", "--molecules=1", "--save",
                                                    "run.yaml"),
                                  .folder = *state };
    struct outcome outcome = command_run(save);
    assert_status(outcome, STATUS_BROKEN);
    outcome_free(outcome);
    char *saved = scratch_read(*state, "run.yaml");
    assert_matches(saved, "^version: 2$");
    assert_matches(saved, "O1~");

    const struct command replay = { .arguments = LIST("run", "run.yaml", "--strategy=mine.c"),
                                    .folder = *state };
    outcome = command_run(replay);
    assert_matches(outcome.out, "O1 .*fails without cause");
    assert_status(outcome, STATUS_BROKEN);
    outcome_free(outcome);

    saved[strlen("version: ")] = '1';
    scratch_write(*state, "run.yaml", saved);
    outcome = command_run(replay);
    assert_matches(outcome.err, "is impossible");
    outcome_free(outcome);
    free(saved);
}

static void the_sample_files_get_their_verdicts(void **state)
{
    (void)state;
    check_file("tests/solutions/ok_atomic_counter.c", "2", PASSES);
    check_file("tests/solutions/ok_bit_fields.c", "2", PASSES);
    check_file("tests/solutions/ok_struct_by_value.c", "2", PASSES);
    check_file("tests/solutions/bug_reread_counter.c", "2", "\"boundary\":\"broken\"");
    check_file("tests/solutions/bug_dead_frame.c", "1", RETURNED);
    check_file("tests/solutions/crash_unset_condition.c", "1", UNSET);
    check_file("tests/solutions/bug_global_overrun.c", "3", CRASHES("index 6 "));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_access_is_seen),
        SCRATCH_TEST(deciding_on_an_unset_value_is_a_crash),
        SCRATCH_TEST(any_value_may_be_set_and_unset_bytes_may_be_copied),
        SCRATCH_TEST(each_bit_of_a_local_is_set_or_not),
        SCRATCH_TEST(a_comparison_needs_only_the_bits_that_decide_it),
        SCRATCH_TEST(unset_bits_pass_through_the_library),
        SCRATCH_TEST(a_crash_names_its_variable),
        SCRATCH_TEST(a_local_lives_only_in_its_block),
        SCRATCH_TEST(guarded_locals_take_any_value_and_any_declaration),
        SCRATCH_TEST(a_pointer_cannot_walk_into_the_next_local),
        SCRATCH_TEST(frames_of_every_shape_keep_their_shadows),
        SCRATCH_TEST(overruns_are_crashes),
        SCRATCH_TEST(a_frame_that_has_returned_is_gone_even_if_reused),
        SCRATCH_TEST(an_owner_can_race_on_its_own_local),
        SCRATCH_TEST(an_atomic_in_a_local_is_read_only_atomically),
        SCRATCH_TEST(a_whole_element_too_far_is_an_overrun),
        SCRATCH_TEST(an_overwritten_primitive_is_doubted_behind_another_race),
        SCRATCH_TEST(a_weak_swap_may_fail_without_cause),
        SCRATCH_TEST(a_failure_that_only_retries_adds_few_states),
        SCRATCH_TEST(too_weak_a_memory_order_leaves_race_unchecked),
        SCRATCH_TEST(every_report_of_a_pass_says_what_was_not_checked),
        SCRATCH_TEST(a_run_is_saved_with_the_version_of_its_steps),
        cmocka_unit_test(the_sample_files_get_their_verdicts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
