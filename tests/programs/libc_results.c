/* What glibc's calls return in the corners. It is run natively, searched, stepped and run free. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const struct timespec bad = { 0, 1000000000 }, past = { 0, 0 };
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static int cleaned;

static void elsewhere(void *(*body)(void *))
{
    pthread_t thread;
    pthread_create(&thread, NULL, body, NULL);
    pthread_join(thread, NULL);
}

static void *meet_held_mutex(void *unused)
{
    assert(pthread_mutex_timedlock(&mutex, &bad) == EINVAL);
    assert(pthread_mutex_clocklock(&mutex, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    assert(ftrylockfile(stdout) != 0);
    return unused;
}

static void deadlines(void)
{
    sem_t semaphore;
    pthread_cond_t condition = PTHREAD_COND_INITIALIZER;
    sem_init(&semaphore, 0, 1);
    assert(sem_timedwait(&semaphore, &bad) == -1 && errno == EINVAL);
    assert(sem_clockwait(&semaphore, CLOCK_PROCESS_CPUTIME_ID, &past) == -1 && errno == EINVAL);
    assert(sem_clockwait(&semaphore, CLOCK_MONOTONIC, &past) == 0);
    assert(sem_clockwait(&semaphore, CLOCK_REALTIME, &past) == -1 && errno == ETIMEDOUT);
    assert(pthread_mutex_timedlock(&mutex, &bad) == 0);
    assert(pthread_mutex_destroy(&mutex) == EBUSY);
    assert(pthread_cond_timedwait(&condition, &mutex, &bad) == EINVAL);
    assert(pthread_cond_clockwait(&condition, &mutex, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    flockfile(stdout);
    assert(ftrylockfile(stdout) == 0);
    elsewhere(meet_held_mutex);
    funlockfile(stdout);
    funlockfile(stdout);
    assert(pthread_mutex_unlock(&mutex) == 0 && pthread_mutex_destroy(&mutex) == 0);
    assert(nanosleep(&bad, NULL) == -1 && errno == EINVAL);
    assert(nanosleep(&(struct timespec){ -1, 0 }, NULL) == -1 && nanosleep(&past, NULL) == 0);
    assert(clock_nanosleep(CLOCK_MONOTONIC, 0, &bad, NULL) == EINVAL);
}

static void *meet_reader(void *unused)
{
    assert(pthread_rwlock_trywrlock(&lock) == EBUSY);
    assert(pthread_rwlock_timedwrlock(&lock, &past) == ETIMEDOUT);
    assert(pthread_rwlock_timedrdlock(&lock, &past) == 0 && pthread_rwlock_unlock(&lock) == 0);
    return unused;
}

static void *meet_writer(void *unused)
{
    assert(pthread_rwlock_tryrdlock(&lock) == EBUSY);
    assert(pthread_rwlock_clockrdlock(&lock, CLOCK_MONOTONIC, &past) == ETIMEDOUT);
    return unused;
}

static void readers_and_writers(void)
{
    assert(pthread_rwlock_timedrdlock(&lock, &bad) == EINVAL);
    assert(pthread_rwlock_rdlock(&lock) == 0 && pthread_rwlock_tryrdlock(&lock) == 0);
    assert(pthread_rwlock_unlock(&lock) == 0);
    elsewhere(meet_reader);
    assert(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_wrlock(&lock) == 0);
    assert(pthread_rwlock_wrlock(&lock) == EDEADLK && pthread_rwlock_rdlock(&lock) == EDEADLK);
    assert(pthread_rwlock_trywrlock(&lock) == EBUSY);
    elsewhere(meet_writer);
    assert(pthread_rwlock_unlock(&lock) == 0 && pthread_rwlock_destroy(&lock) == 0);
}

static void clean(void *digit)
{
    cleaned = cleaned * 10 + (int)(long)digit;
}

static void *leave_early(void *unused)
{
    pthread_cleanup_push(clean, (void *)3);
    pthread_cleanup_push(clean, (void *)9);
    pthread_cleanup_pop(0);
    pthread_cleanup_push(clean, (void *)1);
    pthread_cleanup_pop(1);
    pthread_cleanup_push(clean, (void *)2);
    pthread_exit(unused);
    pthread_cleanup_pop(0);
    pthread_cleanup_pop(0);
}

static int ascending(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static void the_rest(void)
{
    int numbers[] = { 3, 1, 2 };
    char *end;
    elsewhere(leave_early);
    assert(cleaned == 123);
    qsort(numbers, 3, sizeof *numbers, ascending);
    assert(numbers[0] == 1 &&
           bsearch(&numbers[2], numbers, 3, sizeof(int), ascending) == numbers + 2);
    assert(atoi(" -12x") == -12 && strtol("ffz", &end, 16) == 255 && *end == 'z');
    assert(floor(sqrt(numbers[2] + 7.0)) == 3 && toupper(*end) == 'Z' && isalpha(*end));
    assert(!getenv("H2OVIZ_NOT_SET") && strlen(getenv("PATH")) > 0);
}

void *h2oCreate(void)
{
    deadlines();
    readers_and_writers();
    the_rest();
    return NULL;
}

void releaseHydrogen(void)
{
}
void releaseOxygen(void)
{
}
void hydrogen(void)
{
    releaseHydrogen();
}
void oxygen(void)
{
    releaseOxygen();
}
int main(void)
{
    return h2oCreate() != NULL;
}
