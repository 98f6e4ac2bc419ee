/* Ending a condition variable or a barrier that a woken thread has yet to leave. */
#include "support/example.h"
#include "support/scratch.h"
#include "support/test.h"

#define PASSES "\"result\":\"pass\""
/* A failure that its replay did not show would have more words at the end. */
#define ENDS(how) "\"crash\":\"The solution " how "[^\"]* left its wait at line [0-9]+[^\".]*\""
#define RACES "\"race\":\"O1 at line 5 and H[12] at line 3 both use"

#define CHECK(name, ...) examples_check(*state, name, NULL, EXAMPLES(__VA_ARGS__))

#define MONITOR "pthread_mutex_t m; pthread_cond_t *c; int go; sem_t s; "
#define LOCKED(body) "pthread_mutex_lock(&m); " body " pthread_mutex_unlock(&m); "
#define WAIT LOCKED("while (!go) pthread_cond_wait(c, &m);")
#define WAKE "go = 1; pthread_cond_broadcast(c); "
#define DESTROY "pthread_cond_destroy(c); "
#define INIT "pthread_cond_init(c, 0); "
#define ON_HEAP MONITOR, "c = calloc(1, sizeof *c);", WAIT
#define LEND "pthread_cond_t own = PTHREAD_COND_INITIALIZER; c = &own; sem_post(&s); sem_post(&s);"

static void only_destroy_waits_for_those_who_leave_a_condition(void **state)
{
    CHECK("mine.c", { ENDS("resets a condition variable at line 5"), ON_HEAP, LOCKED(WAKE INIT) },
          { ENDS("resets"), ON_HEAP, LOCKED(WAKE) "memset(c, 0, sizeof *c);" },
          { ENDS("frees"), ON_HEAP, LOCKED(WAKE) "free(c);" },
          { PASSES, ON_HEAP, LOCKED(WAKE DESTROY "free(c);") },
          { ENDS("lets a local"), MONITOR, "", "sem_wait(&s);" WAIT, "{" LEND LOCKED(WAKE) "}" },
          { PASSES, MONITOR, "", "sem_wait(&s);" WAIT, "{" LEND LOCKED(WAKE) DESTROY "}" });
}

static void nor_may_it_end_as_a_thread_is_about_to_wait(void **state)
{
    CHECK("mine.c", { "\"crash\":\"broken\"", ON_HEAP, WAKE DESTROY "free(c);" });
}

static void a_mutex_does_not_make_it_right_to_end_a_condition_under_a_sleeper(void **state)
{
    CHECK("mine.c", { RACES, ON_HEAP, LOCKED(INIT WAKE) },
          { RACES, ON_HEAP, LOCKED("pthread_cond_broadcast(c);") LOCKED(DESTROY INIT WAKE) },
          { PASSES, ON_HEAP, LOCKED("pthread_cond_broadcast(c);" DESTROY INIT) LOCKED(WAKE) });
}

#define MAKE "pthread_barrier_init(b, 0, 2);"
#define PAIR "pthread_barrier_t *b; sem_t s;", "b = malloc(sizeof *b);" MAKE
#define PASS_AND_POST "pthread_barrier_wait(b); sem_post(&s);"
#define MEET_HELPER                                                                                \
    "void *meet(void *b) { pthread_barrier_wait(b); return 0; }",                                  \
        "pthread_barrier_t own, *b = &own; pthread_t t;" MAKE                                      \
        "pthread_create(&t, 0, meet, b); meet(b);"

static void a_barrier_may_end_once_it_is_destroyed_or_all_have_left(void **state)
{
    CHECK(
        "mine.c", { ENDS("resets a barrier"), PAIR, "if (pthread_barrier_wait(b)) " MAKE, "" },
        { ENDS("frees a barrier"), PAIR, "if (!pthread_barrier_wait(b)) free(b);", "" },
        { PASSES, PAIR, "if (!pthread_barrier_wait(b)) pthread_barrier_destroy(b), free(b);", "" },
        { ENDS("resets"), PAIR, PASS_AND_POST, "sem_wait(&s);" MAKE },
        { PASSES, PAIR, PASS_AND_POST, "sem_wait(&s); sem_wait(&s);" MAKE },
        { ENDS("lets a local barrier"), MEET_HELPER, "", "" },
        { PASSES, MEET_HELPER "pthread_barrier_destroy(b);", "", "" });
}

static void in_cpp_a_condition_may_be_deleted_at_once_and_a_barrier_may_not(void **state)
{
    CHECK("mine.cpp",
          { PASSES, "std::mutex m; bool go; auto *c = new std::condition_variable_any;", "",
            "{ std::unique_lock l(m); while (!go) c->wait(l); }",
            "{ std::unique_lock l(m); go = true; c->notify_all(); delete c; }" },
          { ENDS("destroys a barrier"), "std::barrier<> *b; sem_t s;", "",
            "sem_wait(&s); b->arrive_and_wait();",
            "{ std::barrier<> own(3); b = &own; sem_post(&s); sem_post(&s); b->arrive_and_wait(); "
            "}" });
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(only_destroy_waits_for_those_who_leave_a_condition),
        SCRATCH_TEST(nor_may_it_end_as_a_thread_is_about_to_wait),
        SCRATCH_TEST(a_mutex_does_not_make_it_right_to_end_a_condition_under_a_sleeper),
        SCRATCH_TEST(a_barrier_may_end_once_it_is_destroyed_or_all_have_left),
        SCRATCH_TEST(in_cpp_a_condition_may_be_deleted_at_once_and_a_barrier_may_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
