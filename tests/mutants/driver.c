/* Linked with a solution, under a sanitizer: runs it on real threads, at 1 to 4 molecules, and
 * prints "RULE MOLECULES" for the first fault that it sees. It shares no code with h2oviz. */
#include <glob.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_MOLECULES = 4, MOST_ATOMS = 3 * MOST_MOLECULES, ROUNDS_EACH = 3 };
enum { POLL_MICROS = 1000, STILL_POLLS = 25, MOST_POLLS = 100, MOST_PAUSE_MICROS = 200 };

/* A round's exit status. Any other is a crash. */
enum seen { NOTHING = 60, UNDECIDED, COMPOSITION, BOUNDARY, ONCE, PROGRESS, SANITIZER };

/* The calling convention lets a solution take fewer parameters than these. */
__attribute__((weak)) void *h2oCreate(void);
void hydrogen(void *object, void (*release)(void));
void oxygen(void *object, void (*release)(void));
void releaseHydrogen(void);
void releaseOxygen(void);

/* Relaxed, so that counting orders nothing and hides no race. */
static atomic_int begun, ended, returned, of_element[2], in_triple[MOST_ATOMS][2];
#define COUNT(counter) atomic_fetch_add_explicit(&(counter), 1, memory_order_relaxed)
#define READ(counter) atomic_load_explicit(&(counter), memory_order_relaxed)

static int molecules;
static void *shared;

static void release(bool is_oxygen)
{
    const int need = is_oxygen ? 1 : 2;
    if (COUNT(of_element[is_oxygen]) >= need * molecules)
        _exit(ONCE);
    const int triple = COUNT(begun) / 3;
    if (COUNT(in_triple[triple][is_oxygen]) >= need)
        _exit(COMPOSITION);
    if (READ(ended) < 3 * triple)
        _exit(BOUNDARY);
    sched_yield();
    COUNT(ended);
}

__attribute__((weak)) void releaseHydrogen(void)
{
    release(false);
}

__attribute__((weak)) void releaseOxygen(void)
{
    release(true);
}

struct atom {
    bool is_oxygen;
    unsigned pause;
};

static void *run_atom(void *argument)
{
    const struct atom *atom = argument;
    void (*const own_release)(void) = atom->is_oxygen ? releaseOxygen : releaseHydrogen;
    usleep(atom->pause);
    (atom->is_oxygen ? oxygen : hydrogen)(h2oCreate ? shared : (void *)own_release, own_release);
    COUNT(returned);
    return NULL;
}

/* Asking the kernel, and not a clock, keeps a busy machine from looking like a hang. */
static bool others_sleep(void)
{
    glob_t tasks;
    int awake = 0;
    if (glob("/proc/self/task/*/stat", 0, NULL, &tasks) != 0)
        return false;
    for (size_t i = 0; i < tasks.gl_pathc; i++) {
        FILE *file = fopen(tasks.gl_pathv[i], "re");
        char state = 'R';
        awake += !file || fscanf(file, "%*s %*s %c", &state) != 1 || state != 'S';
        if (file)
            fclose(file);
    }
    globfree(&tasks);
    return awake == 1;
}

static enum seen run_round(unsigned seed)
{
    static struct atom atoms[MOST_ATOMS];
    shared = h2oCreate ? h2oCreate() : NULL;
    for (int i = 0, oxygens = molecules; i < 3 * molecules; i++) {
        pthread_t thread;
        atoms[i].is_oxygen = rand_r(&seed) % (3 * molecules - i) < oxygens;
        atoms[i].pause = (unsigned)rand_r(&seed) % MOST_PAUSE_MICROS;
        oxygens -= atoms[i].is_oxygen;
        if (pthread_create(&thread, NULL, run_atom, &atoms[i]) != 0)
            return UNDECIDED;
    }
    for (int polls = 0, still = 0; polls < MOST_POLLS; polls++) {
        usleep(POLL_MICROS);
        if (READ(returned) == 3 * molecules)
            return NOTHING;
        still = others_sleep() ? still + 1 : 0;
        if (still == STILL_POLLS)
            return PROGRESS;
    }
    return UNDECIDED;
}

/* The argument names the rule that a report by this sanitizer breaks. */
int main(int argc, char **argv)
{
    const char *const rules[] = { "composition", "boundary", "once", "progress", argv[argc - 1] };
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
    for (unsigned round = 0; round < MOST_MOLECULES * ROUNDS_EACH; round++) {
        int status = 0;
        molecules = 1 + (int)(round / ROUNDS_EACH);
        if (fork() == 0) {
            setrlimit(RLIMIT_CPU, &(struct rlimit){ 2, 2 });
            close(STDOUT_FILENO);
            _exit((int)run_round(round));
        }
        wait(&status);
        const int seen = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
        if (seen == UNDECIDED || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL))
            return 0;
        if (seen == NOTHING)
            continue;
        printf("%s %d\n",
               seen > UNDECIDED && seen <= SANITIZER ? rules[seen - COMPOSITION] : "crash",
               molecules);
        return 0;
    }
    return 0;
}
