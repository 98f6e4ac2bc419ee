/* What glibc's calls return in the corners. It is run natively, searched, stepped and run free. */
#define _GNU_SOURCE
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <error.h>
#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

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

static void text(void)
{
    char list[] = ",H,,O", again[] = "a  b", fields[] = "x,,", *rest = fields, *made, *label;
    assert(!strcmp(strtok(list, ","), "H") && *strtok(NULL, ",") == 'O' && !strtok(NULL, ","));
    assert(*strsep(&rest, ",") == 'x' && !*strsep(&rest, ",") && !*strsep(&rest, ",") && !rest);
    assert(strtok_r(again, " ", &rest) == again && strtok_r(NULL, " ", &rest) == again + 3);
    struct {
        short small, after;
        long wide;
        double real;
        char word[4], letter;
    } got = { .after = 7 };
    assert(sscanf("-2% 9 ff 1.5 ab]c!", "%hd%% %*d %lx %lf %3[]a-z]%c", &got.small, &got.wide,
                  &got.real, got.word, &got.letter) == 5);
    assert(got.small == -2 && got.after == 7 && got.wide == 255 && got.real == 1.5);
    assert(!strcmp(got.word, "ab]") && got.letter == 'c');
    assert(sscanf("", "%hd", &got.small) == EOF &&
           sscanf("1 x", "%hd %ld", &got.small, &got.wide) == 1);
    assert(asprintf(&made, "H%dO", 2) == 3 && strcspn(made, "O") == 2 && ffs(12) == 3);
    assert(!strcmp(strndup(made, 2), "H2"));
    free(made);
    if (asprintf(&label, "%d", getpid()) < 0)
        abort();
    puts(label);
}

static void the_system(void)
{
    sigset_t all;
    char *page = mmap(NULL, 8, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    assert(page[4095] == 0 && munmap(page, 8) == 0);
    assert(sigfillset(&all) == 0 && pthread_sigmask(SIG_UNBLOCK, &all, NULL) == 0);
    assert(signal(SIGUSR1, SIG_IGN) != SIG_ERR);
    assert(poll(NULL, 0, 0) == 0 && select(0, NULL, NULL, NULL, &(struct timeval){ 0 }) == 0);
    const int log = open("/dev/null", O_WRONLY | O_APPEND);
    assert(write(log, "H", 1) == 1 && close(log) == 0 && !strcmp(basename("a/b.c"), "b.c"));
    opterr = 0;
    const int option = getopt(1, (char *[]){ "h2o", NULL }, "n:");
    assert(option == -1 && optind == 1 && !optarg);
    error(0, 0, "no status, so this returns");
}

void *h2oCreate(void)
{
    deadlines();
    readers_and_writers();
    the_rest();
    text();
    the_system();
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
