/* Library calls whose results, attributes or hidden state decide a verdict. */
#include "support/example.h"
#include "support/scratch.h"
#include "support/test.h"

#define PASSES "\"result\":\"pass\""
#define CRASHES(how) "\"crash\":\"The solution " how
#define HANGS "\"progress\":\"broken\""

#define CHECK(...) examples_check(*state, "mine.c", NULL, EXAMPLES(__VA_ARGS__))

static void output_returns_its_length(void **state)
{
    CHECK({ PASSES, "", "", "",
            "assert(printf(\"O%d\\n\", 12) == 4 && puts(\"ab\") == 3);"
            "if (printf(\"%d\", rand()) < 0) abort();" },
          { "uses rand, which is refused", "", "", "", "if (printf(\"%d\", rand()) > 3) return;" });
}

#define OVERRUNS CRASHES("uses memory that lies past the end")

static void text_made_of_an_id_is_as_long_as_on_linux(void **state)
{
    CHECK({ OVERRUNS, "char b[15];", "", "", "sprintf(b, \"%lu\", pthread_self());" },
          { OVERRUNS, "char b[11];", "", "", "sprintf(b, \"%d\", (int)pthread_self());" },
          { OVERRUNS, "char b[7];", "", "", "sprintf(b, \"%d\", getpid());" },
          { PASSES, "char b[16];", "", "", "sprintf(b, \"%lu\", pthread_self());" },
          { "not_checked\":\"an overrun by the text", "char b[4];", "", "",
            "sprintf(b, \"%d\", rand());" },
          { "not_checked\":\"an overrun by the text", "char b[4];", "", "",
            "write(1, b, rand() % 9);" });
}

static void output_reads_each_string_up_to_its_precision(void **state)
{
    CHECK({ "both use s", "char s[] = \"HHO\";", "", "printf(\"%.2f %s\", 0.5, s);", "s[2]++;" },
          { PASSES, "char s[] = \"HHO\";", "", "printf(\"%%s %.2s %.*s\", s, 2, s);", "s[2]++;" },
          { "both use s", "char s[] = \"HHO\";", "", "perror(s);", "s[2]++;" });
}

static void each_stream_has_its_own_lock(void **state)
{
    CHECK({ PASSES, "FILE *f, *g;", "f = fopen(\"a\", \"w\"); g = fopen(\"b\", \"w\");",
            "fputc('H', g);", "flockfile(f); fputc('O', f);" },
          { HANGS, "FILE *f;", "f = fopen(\"a\", \"w\");", "fputc('H', f);", "flockfile(f);" });
}

static void a_stream_must_be_open(void **state)
{
    CHECK({ CRASHES("has a segmentation fault"), "FILE *f;", "", "", "fputc('O', f);" },
          { CRASHES("uses a stream that has been closed"), "FILE *f;", "f = fopen(\"log\", \"w\");",
            "", "fclose(f); fflush(f);" });
}

#define STAMP "time_t t = time(0); ctime(&t)[24] = 0;"

static void all_threads_share_the_buffer_of_a_date(void **state)
{
    CHECK({ PASSES, "", "", "", STAMP }, { "both use ctime\\(\\)'s result", "", "", STAMP, "" });
}

#define HELPER "pthread_t t; pthread_attr_t a; void *run(void *p) { return p; }"

static void a_thread_is_joined_once_or_detached(void **state)
{
    CHECK({ CRASHES("joins a thread a second time"), HELPER, "pthread_create(&t, 0, run, 0);",
            "pthread_join(t, 0);", "" },
          { CRASHES("detaches something that is not"), HELPER, "", "", "pthread_detach(t);" },
          { CRASHES("detaches something that is not"), HELPER, "pthread_create(&t, 0, run, 0);", "",
            "pthread_detach((pthread_t)&t);" },
          { PASSES, HELPER, "", "pthread_detach(pthread_self());",
            "for (int i = 0; i < 2; i++) { pthread_create(&t, 0, run, 0); pthread_join(t, 0); }"
            "pthread_create(&t, 0, run, 0); pthread_detach(t);" },
          { CRASHES("joins a thread that is detached"), HELPER,
            "pthread_attr_init(&a); pthread_attr_setdetachstate(&a, PTHREAD_CREATE_DETACHED);", "",
            "pthread_create(&t, &a, run, 0); pthread_join(t, 0);" });
}

#define NAPS_BY(clock)                                                                             \
    "pthread_mutex_t m; pthread_cond_t c; pthread_condattr_t a;",                                  \
        "pthread_condattr_init(&a); pthread_condattr_setclock(&a, CLOCK_MONOTONIC);"               \
        "pthread_cond_init(&c, &a);",                                                              \
        "",                                                                                        \
        "struct timespec t; clock_gettime(" clock ", &t); pthread_mutex_lock(&m);"                 \
        "pthread_cond_timedwait(&c, &m, &t);"

static void a_time_that_never_comes_is_no_pass(void **state)
{
    CHECK({ PASSES, NAPS_BY("CLOCK_MONOTONIC") }, { HANGS, NAPS_BY("CLOCK_REALTIME") },
          { "sleeps for over a year at line 5", "", "", "", "sleep(-1);" });
}

static void only_its_holder_unlocks_a_mutex_that_inherits_priority(void **state)
{
    CHECK({ HANGS, "pthread_mutex_t m; pthread_mutexattr_t a;",
            "pthread_mutexattr_init(&a); pthread_mutexattr_setprotocol(&a, PTHREAD_PRIO_INHERIT);"
            "pthread_mutex_init(&m, &a); pthread_mutex_lock(&m);",
            "", "pthread_mutex_unlock(&m); pthread_mutex_lock(&m);" });
}

static void a_string_is_not_copied_onto_itself(void **state)
{
    CHECK({ CRASHES("copies a string onto itself"), "char q[] = \"HHO\";", "", "",
            "strcpy(q, q + 1);" });
}

static void system_calls_leave_what_linux_leaves(void **state)
{
    CHECK({ PASSES, "#include <sys/mman.h>", "", "",
            "struct timeval t = { 0, 9 }; select(0, 0, 0, 0, &t); assert(!t.tv_usec);"
            "assert((long)mmap(0, 9, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0) % 4096"
            "== 0); int old; pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &old);"
            "pthread_setcancelstate(old, &old); assert(old == PTHREAD_CANCEL_DISABLE);" },
          { "both use t", "struct timeval t;", "", "select(0, 0, 0, 0, &t);", "" },
          { CRASHES("uses a value that was never"), "#include <signal.h>", "", "",
            "sigset_t s; sigaddset(&s, SIGINT);" });
}

#define TIMES "long most; struct { double least[2]; } s, *p = &s; int k;", ""
#define WAITED "long dt = clock(); "

static void the_longest_wait_may_be_kept_but_not_raced_on(void **state)
{
    CHECK({ PASSES, TIMES, "",
            WAITED "if (dt > most) most = dt; most = (dt < most ? most : dt);"
                   "if (p->least[k] == 0 || dt < p->least[k]) {\np->least[k] = dt;\n}" },
          { "both use most", TIMES, WAITED "if (dt < most - 9) most = dt;", "" },
          { PASSES, TIMES, WAITED "if (k > most) most = k;", "" },
          { "uses clock, which is refused", TIMES, "if (most == 0) most = clock();", "" },
          { "uses clock, which is refused", TIMES, "", WAITED "if (dt > 9) most = dt;" },
          { "uses clock, which is refused", TIMES, "", WAITED "most = dt > most ? k++ : most;" });
}

static void a_pass_names_what_is_left_out(void **state)
{
    CHECK({ "the id of one that has ended; and [^\"]*stack "
            "size[^\"]*descriptor.*\"not_run\":\"h2oFree\".*"
            "memcpy\\(\\) is given overlapping",
            "char q[8]; int n = 7; pthread_attr_t a; void h2oFree(void) { abort(); }",
            "pthread_attr_init(&a); pthread_attr_setstacksize(&a, 16384); close(0);", "",
            "assert(pthread_equal(pthread_self(), pthread_self())); memcpy(q, q + 1, n);" });
}

static void test_and_set_only_acquires_with_clang_too(void **state)
{
    examples_check(
        *state, "mine.c", "CC=clang",
        EXAMPLES({ "weaker than seq_cst", "int n;", "", "", "__sync_lock_test_and_set(&n, 1);" }));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(output_returns_its_length),
        SCRATCH_TEST(text_made_of_an_id_is_as_long_as_on_linux),
        SCRATCH_TEST(output_reads_each_string_up_to_its_precision),
        SCRATCH_TEST(each_stream_has_its_own_lock),
        SCRATCH_TEST(a_stream_must_be_open),
        SCRATCH_TEST(all_threads_share_the_buffer_of_a_date),
        SCRATCH_TEST(a_thread_is_joined_once_or_detached),
        SCRATCH_TEST(a_time_that_never_comes_is_no_pass),
        SCRATCH_TEST(only_its_holder_unlocks_a_mutex_that_inherits_priority),
        SCRATCH_TEST(a_string_is_not_copied_onto_itself),
        SCRATCH_TEST(system_calls_leave_what_linux_leaves),
        SCRATCH_TEST(the_longest_wait_may_be_kept_but_not_raced_on),
        SCRATCH_TEST(a_pass_names_what_is_left_out),
        SCRATCH_TEST(test_and_set_only_acquires_with_clang_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
