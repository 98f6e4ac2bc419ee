/* The shapes that programs from courses have, each judged by the command that its refusal prints.
 */
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "support/command.h"
#include "support/scratch.h"

#define GATES                                                                                      \
    "sem_t h, o; pthread_barrier_t trio; pthread_t t[99]; int total = 6, seen, stop;\n"            \
    "void pass(sem_t *door)\n{\n"                                                                  \
    "    sem_wait(door); pthread_barrier_wait(&trio);\n"                                           \
    "    puts(\"bonding\");\n"                                                                     \
    "    sem_post(door);\n}\n"
#define ATOMS(before, after)                                                                       \
    "void *h_atom(void *id) {\n" before " pass(&h);\n" after " return 0; }\n"                      \
    "void *o_atom(void *id) {\n" before " pass(&o);\n" after " return 0; }\n"
#define MAIN(hydrogen, rest)                                                                       \
    "int main(void) {\n"                                                                           \
    "sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, 3); int n[99];\n"      \
    "for (int i = 0; i < total; i++)\n"                                                            \
    "if (" hydrogen ") { n[i] = i; pthread_create(&t[i], 0, h_atom, &n[i]); }\n"                   \
    "else { n[i] = i; pthread_create(&t[i], 0, o_atom, &n[i]); }\n" rest                           \
    "for (int i = 0; i < total; i++) pthread_join(t[i], 0);\n}\n"
/* Main starts just one molecule, so a pass at two shows that its records were copied. */
#define RECORDS(before, after, third)                                                              \
    "struct job { char name[8]; int id, busy; sem_t *door; pthread_t thread; } jobs[3];\n"         \
    "void *h_atom(void *p) { struct job *me = p; printf(\"%s%d\", me->name, me->id);\n" before     \
    " me->busy = 1; pass(me->door); return 0; }\n"                                                 \
    "void *o_atom(void *p) { struct job *me = p; pass(me->door); " after " return 0; }\n"          \
    "int main(void) { sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, "     \
    "3);\n"                                                                                        \
    "for (int i = 0; i < 3; i++) { struct job *job = &jobs[i]; sprintf(job->name, \"%d\", "        \
    "job->id = i);\n"                                                                              \
    "job->door = i ? &h : &o; " third                                                              \
    "\npthread_create(&job->thread, 0, i ? h_atom : o_atom, job); }\n"                             \
    "for (int i = 0; i < 3; i++) pthread_join(jobs[i].thread, 0); }\n"
#define READS(input, hydrogen)                                                                     \
    "int main(int count, char **words) { int nh = 0, no = 0; char s[40] = \"\"; pthread_t id;\n"   \
    "sem_init(&h, 0, 2 + seen++); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, 3);\n" input  \
    "\nfor (int i = 0; i < nh + no; i++) pthread_create(&id, 0, " hydrogen                         \
    " ? h_atom : o_atom, 0);\n"                                                                    \
    "pthread_exit(0); }\n"
#define STARTS(locals, argument, each, after)                                                      \
    "int main(void) { " locals "\n"                                                                \
    "sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, 3);\n"                 \
    "for (i = 0; i < 6; i++) {\n"                                                                  \
    "pthread_create(&t[i], 0, i % 3 ? h_atom : o_atom, " argument "); " each " }\n" after          \
    "\npthread_exit(0); }\n"
#define SHUFFLES(set_up, start)                                                                    \
    "void swap(int *a, int *b) { int x = *a; *a = *b; *b = x; }\n"                                 \
    "void mix(int *a) { for (int i = 5; i > 0; i--) swap(&a[i], &a[rand() % (i + 1)]); }\n"        \
    "int main(void) { int kinds[6] = { 1, 1, 1, 1 }; mix(kinds); " set_up "\n"                     \
    "sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, 3);\n"                 \
    "for (int i = 0; i < 6; i++) pthread_create(&t[i], 0, " start ", 0);\npthread_exit(0); }\n"
#define BY_KIND "kinds[i] ? h_atom : o_atom"
#define PRINTS_ID "printf(\"%d\", *(int *)id);"
#define LOCKED(body) "pthread_mutex_lock(&m); " body " pthread_mutex_unlock(&m);"
#define PASSES(body)                                                                               \
    "sem_t h, o; pthread_barrier_t trio; pthread_t t[99]; int total = 6;\n"                        \
    "void pass(sem_t *door)\n{\n" body "\n}\n" ATOMS("", "") MAIN("i % 3", "")
#define NAMED(after)                                                                               \
    "sem_t *h, *o; pthread_barrier_t trio; pthread_t t;\n"                                         \
    "void pass(sem_t *door) { sem_wait(door); pthread_barrier_wait(&trio);\n"                      \
    "bond(); sem_post(door); }\n"                                                                  \
    "void *h_atom(void *p) { pass(sem_open(\"/h\", 0)); return p; }\n"                             \
    "void *o_atom(void *p) { pass(o); " after " return p; }\n"                                     \
    "int main(void) { assert(sem_unlink(\"/h\") && errno == ENOENT);\n"                            \
    "sem_open(\"/h\", O_CREAT, 0600, 9); sem_unlink(\"/h\");\n"                                    \
    "h = sem_open(\"/h\", O_CREAT | O_EXCL, 0600, 2); o = sem_open(\"/o\", O_CREAT, 0600, 1);\n"   \
    "assert(sem_open(\"/h\", O_CREAT | O_EXCL, 0600, 2) == SEM_FAILED && errno == EEXIST);\n"      \
    "pthread_barrier_init(&trio, 0, 3);\n"                                                         \
    "for (int i = 0; i < 3; i++) pthread_create(&t, 0, i ? h_atom : o_atom, 0);\n"                 \
    "sem_close(h); }\n"
#define MONITOR                                                                                    \
    "pthread_mutex_t m; pthread_cond_t c; int in[2], out[2];\n"                                    \
    "#define ENTER(e) pthread_mutex_lock(&m); in[e]++; pthread_cond_broadcast(&c)\n"               \
    "#define ENOUGH (in[0] > 1 && in[1])\n"                                                        \
    "#define TAKE in[0] -= 2, in[1]--, out[0] += 2, out[1]++, pthread_cond_broadcast(&c)\n"        \
    "#define LEAVE(e) while (!out[e]) pthread_cond_wait(&c, &m); out[e]--; "                       \
    "pthread_mutex_unlock(&m)\n"
#define LAST_ONE(name, e, bond)                                                                    \
    "void " name "(void)\n{\n    ENTER(" e ");\n    if (ENOUGH) {\n        TAKE;\n        " bond   \
    ";\n    }\n    LEAVE(" e ");\n}\n"
#define COUNTING(name, e)                                                                          \
    "void " name "(void) { ENTER(" e ");\nif (in[0] >= 2 && in[1]) { TAKE; bond(); }\nLEAVE(" e    \
    "); }\n"
/* It has no primitive for main() to initialize. */
#define ROOMS(variables, before)                                                                   \
    "pthread_mutex_t m; pthread_cond_t c; int " variables ", left;\n"                              \
    "void reset(void) { room[0] = 2; room[1] = 1; left = 0; }\n"                                   \
    "void pass(int e) { pthread_mutex_lock(&m); while (!room[e]) pthread_cond_wait(&c, &m);\n"     \
    "room[e]--; pthread_cond_broadcast(&c); while (room[0] + room[1]) pthread_cond_wait(&c, "      \
    "&m);\n"                                                                                       \
    "bond();\nif (++left == 3) reset(); pthread_cond_broadcast(&c); pthread_mutex_unlock(&m); }\n" \
    "void *h_atom(void *id) { " before " pass(0); return 0; }\n"                                   \
    "void *o_atom(void *id) { " before " pass(1); return 0; }\n"
#define NEEDS_MAIN(set_up, argument)                                                               \
    "int main(void) { pthread_t t; " set_up " for (long ID_L = 0; ID_L < 6; ID_L++)\n"             \
    "pthread_create(&t, 0, ID_L % 3 ? h_atom : o_atom, " argument "); pthread_join(t, 0); }\n"

static const struct {
    const char *source;
    enum status status;
    const char *says;
} cases[] = {
    { MONITOR "void make_water();\n" LAST_ONE("add_h", "0", "make_water()")
          LAST_ONE("add_o", "1", "make_water()"),
      STATUS_PASS, "--bond-all make_water" },
    { MONITOR LAST_ONE("hydrogen", "0", "make_water()") LAST_ONE("oxygen", "1", "make_water()"),
      STATUS_PASS, "--bond-all make_water" },
    { MONITOR LAST_ONE("add_h", "0", "puts(\"Water created\")")
          LAST_ONE("add_o", "1", "puts(\"Water created\")"),
      STATUS_PASS, "--bond-all 11,20" },
    { MONITOR "void bond(void) {}\n" COUNTING("add_h", "0") COUNTING("add_o", "1"), STATUS_PASS,
      "--bond-all bond" },
    { "void add_h(void) { bond(); }\nvoid add_o(void) { bond(); }\n", STATUS_BROKEN,
      "composition +broken" },
    { MONITOR
      "void *add_h(void *p) { puts(\"wants a molecule\");\n ENTER(0); LEAVE(0); return p; }\n"
      "void *add_o(void *p) { ENTER(1); LEAVE(1); return p; }\n"
      "void *mixer(void *p) { pthread_mutex_lock(&m); for (;;) {\n"
      "while (!ENOUGH) pthread_cond_wait(&c, &m);\nputs(\"H2O\");\nTAKE; } }\n"
      "int main(void) { pthread_t t; pthread_create(&t, 0, mixer, 0);\n"
      "pthread_create(&t, 0, add_h, 0); pthread_create(&t, 0, add_h, 0);\n"
      "pthread_create(&t, 0, add_o, 0); pthread_join(t, 0); }\n",
      STATUS_PASS, "--bond-all 11" },
    { GATES ATOMS("", "") MAIN("rand() % 3", ""), STATUS_PASS, "progress +ok" },
    { GATES ATOMS("", "") SHUFFLES("", BY_KIND), STATUS_PASS, "an index that main\\(\\) draws" },
    { GATES ATOMS("if (stop) sem_wait(&o);", "") SHUFFLES("stop = \"01\"[kinds[0]] - 48;", BY_KIND),
      STATUS_USAGE, "uses rand, which is refused" },
    { "sem_t s[2];\n" GATES ATOMS("sem_trywait(s);", "")
          SHUFFLES("sem_post(&s[kinds[0]]);", BY_KIND),
      STATUS_USAGE, "uses rand, which is refused" },
    { "void *idle(void *p) { return p; }\n" GATES ATOMS("", "")
          SHUFFLES("", "i < 4 ? h_atom : kinds[i] ? idle : o_atom"),
      STATUS_USAGE, "uses rand, which is refused" },
    { GATES ATOMS("while (1)", "") MAIN("i % 3", ""), STATUS_USAGE,
      "h_atom\\(\\) never returns.*--match" },
    { GATES ATOMS("for (int i = 0; i < 5; i++)", "") MAIN("i % 3", ""), STATUS_INCONCLUSIVE,
      "bonds twice in one thread" },
    { "#include <stdarg.h>\nvoid say(const char *f, ...) { va_list a; va_start(a, f); vprintf(f, "
      "a); }\n" PASSES("say(\"here\"); sem_wait(door);\nsay(\"bonds\");\n"
                       "pthread_barrier_wait(&trio); sem_post(door);\nsay(\"gone\");"),
      STATUS_PASS, "--bond 7" },
    { GATES ATOMS("", "") MAIN("i == 0", ""), STATUS_INCONCLUSIVE, "only one hydrogen thread" },
    { GATES ATOMS("if (!stop)", "") MAIN("i % 3", "sleep(5);\nstop = 1;\n"), STATUS_INCONCLUSIVE,
      "sleeps and then sets a flag" },
    { GATES ATOMS("", "") MAIN("i % 3", "sleep(5);\nsem_post(&o);\n"), STATUS_PASS,
      "composition +ok" },
    { "sem_t end;\n" GATES ATOMS("",
                                 "if (__sync_add_and_fetch(&seen, 1) == total) sem_post(&end);\n"
                                 "sem_wait(&end); sem_post(&end);") MAIN("i % 3", ""),
      STATUS_INCONCLUSIVE, "total is also how many atoms" },
    { GATES ATOMS("", "sem_wait(&o);") MAIN("i % 3", ""), STATUS_BROKEN, "progress +broken" },
    { GATES RECORDS("", "", ""), STATUS_PASS, "race +ok" },
    { GATES ATOMS(PRINTS_ID, "") STARTS("int i;", "&i", "usleep(9);", ""), STATUS_BROKEN,
      "both use i of" },
    { GATES ATOMS(PRINTS_ID, "") STARTS("int i, *p = malloc(4);", "p", "*p = i;", ""),
      STATUS_BROKEN, "race +broken" },
    { GATES ATOMS(PRINTS_ID, "") STARTS("int i, *p = calloc(1, 4);", "p", "", "free(p);"),
      STATUS_BROKEN, "race +broken" },
    { GATES ATOMS("free(id);", "")
          STARTS("int i, *p;", "p = calloc(1, 4)", "printf(\"%d\", *p);", ""),
      STATUS_BROKEN, "race +broken" },
    { GATES ATOMS("", "free(id);")
          STARTS("int i, *p;", "p = calloc(1, 4)", "printf(\"%d\", *p);", ""),
      STATUS_BROKEN, "race +broken" },
    { GATES ATOMS(PRINTS_ID, "")
          STARTS("int i, *p;", "p = calloc(1, 4)", "printf(\"%d\", *p);", ""),
      STATUS_PASS, "race +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "", "free(malloc(1)); sem_destroy(&h);"),
      STATUS_BROKEN, "both use h " },
    { "sem_t go;\n" GATES ATOMS("sem_wait(&go); sem_post(&go);", "")
          STARTS("int i;", "0", "free(malloc(1));", "sem_post(&go);"),
      STATUS_PASS, "progress +ok" },
    { "pthread_mutex_t m; pthread_cond_t c;\n" GATES ATOMS(
          "", LOCKED("seen++; pthread_cond_signal(&c);"))
          STARTS("int i;", "0", "", LOCKED("while (seen < 6) pthread_cond_wait(&c, &m);")),
      STATUS_PASS, "progress +ok" },
    { "sem_t done;\n" GATES ATOMS("", "sem_post(&done);")
          STARTS("int i;", "0", "", "while (sem_trywait(&done));"),
      STATUS_PASS, "progress +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "pthread_detach(t[i]);", "pthread_join(*t, 0);"),
      STATUS_BROKEN, "joins a thread that is detached" },
    { "void *boxed(int n) { void *p = &n; return p; }\n" GATES ATOMS(PRINTS_ID, "")
          STARTS("int i;", "boxed(i)", "", ""),
      STATUS_BROKEN, "finished function or thread" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "if (!i) sem_init(&o, 0, 1);", ""), STATUS_BROKEN,
      "both use o " },
    { GATES ATOMS("", "") STARTS("int i;", "0", "if (!i) sem_init(&h, 0, 2);", ""), STATUS_PASS,
      "race +ok" },
    { "pthread_mutex_t m; struct all { int next, ids[7]; } all;\n" GATES ATOMS(
          "struct all *a = id; " LOCKED("printf(\"%d\", a->ids[a->next++]);"), "")
          STARTS("int i;", "&all", "all.ids[i + 1] = i;", ""),
      STATUS_PASS, "race +ok" },
    { "pthread_mutex_t m;\n" GATES ATOMS(LOCKED("seen++;"), "")
          STARTS("int i;", "0", "", LOCKED("seen = 0;")),
      STATUS_PASS, "race +ok" },
    { "int done[5];\n" GATES ATOMS("done[(long)id] = 1;", "")
          STARTS("long i;", "(void *)i", "", ""),
      STATUS_BROKEN, "crash +broken" },
    { "int done[6];\n" GATES ATOMS("done[(long)id] = 1;", "")
          STARTS("long i;", "(void *)i", "", ""),
      STATUS_PASS, "race +ok" },
    { "int done[6];\n" GATES ATOMS("*(int *)id = 1;", "") STARTS("int i;", "&done[i]", "", ""),
      STATUS_PASS, "race +ok" },
    { "int done[6];\n" GATES ATOMS("*(int *)id = 1;", "")
          STARTS("int i;", "&done[i < 5 ? i : 4]", "", ""),
      STATUS_BROKEN, "race +broken" },
    { "sem_t own[6];\n" GATES ATOMS("sem_wait(id);", "")
          STARTS("int i; for (i = 0; i < 6; i++) sem_init(&own[i], 0, 1);", "&own[i]", "", ""),
      STATUS_PASS, "progress +ok" },
    { GATES RECORDS("if (me->id == 2) sem_wait(&o);", "", ""), STATUS_BROKEN, "progress +broken" },
    { "#define pass releaseHydrogen\n" GATES ATOMS("", "") MAIN("i % 3", ""), STATUS_PASS,
      "--bond 6" },
    { GATES RECORDS("if (me == &jobs[2]) sem_wait(&o);", "", ""), STATUS_BROKEN,
      "progress +broken" },
    { GATES RECORDS("", "", "if (i == 2) job->door = &o;"), STATUS_BROKEN, "progress +broken" },
    { GATES RECORDS("", "assert(jobs[1].busy);", ""), STATUS_INCONCLUSIVE,
      "other than through that atom's argument" },
    { GATES ATOMS("", "") READS("if (count != 3) return 1; nh = atoi(words[1]);\n"
                                "no = atoi(words[2]); assert(nh == 2 * no);",
                                "i < nh"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "")
          READS("scanf(\"%d %d\", &no, &nh); if (nh != 2 * no || no > 5) exit(1);", "i < nh"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("nh = strlen(strcpy(s, words[1]));", "s[i] == 'H'"), STATUS_PASS,
      "composition +ok" },
    { GATES ATOMS("", "") READS("scanf(\"%9s\", s); nh = strlen(s);", "s[i] == 'H'"), STATUS_PASS,
      "composition +ok" },
    { GATES ATOMS("", "") READS("scanf(\"%d\", &nh); assert(nh == 99);", "i % 3"),
      STATUS_INCONCLUSIVE, "any input that was tried" },
    { GATES ATOMS("", "") READS("nh = 2 * (no = atoi(fgets(s, sizeof s, stdin)));", "i < nh"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("nh = strlen(fgets(s, sizeof s, stdin)) - 1;", "s[i] == 'H'"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("while ((s[nh] = getchar()) != '\\n') nh++;", "s[i] == 'H'"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("while (scanf(\" %c\", &s[nh]) == 1) nh++;", "s[i] == 'H'"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("nh = 2000; no = 1000;", "i < nh"), STATUS_INCONCLUSIVE,
      "goes on too long in main" },
    { GATES ATOMS("", "") "void *(*kinds[])(void *) = { h_atom, o_atom };\n"
                          "int main(void) { sem_init(&h, 0, 2); sem_init(&o, 0, 1); "
                          "pthread_barrier_init(&trio, 0, 3);\n"
                          "for (int i = 0; i < 3; i++) pthread_create(t, 0, kinds[!i], 0); }\n",
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("pthread_t t[6]; int k = 0;\n"
                                "for (int x = 4, y = 2; x + y;) if (x && (!y || rand() % 2)) {\n"
                                "pthread_create(&t[k++], 0, h_atom, 0); x--; }\n"
                                "else { pthread_create(&t[k++], 0, o_atom, 0); y--; }\n"
                                "for (int i = 0; i < k; i++) pthread_join(t[i], 0);",
                                "i"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") MAIN("i % 2", ""), STATUS_PASS,
      "warning +main\\(\\) has 3 H and 3 O when it first joins" },
    { GATES ATOMS("", "") MAIN("i % 3", "return 0;\n"), STATUS_PASS,
      "warning +main\\(\\) returns without waiting" },
    { GATES ATOMS("", "") MAIN("i % 3", ""), STATUS_PASS, "spin +ok\nEach" },
    { "pthread_mutex_t m; pthread_cond_t c;\n" GATES ATOMS(
          "", LOCKED("seen--; pthread_cond_signal(&c);"))
          STARTS("int i;", "0", "seen++;", LOCKED("while (seen) pthread_cond_wait(&c, &m);")),
      STATUS_BROKEN, "race +broken" },
    { "pthread_mutex_t m;\n" GATES ATOMS("printf(\"%d\", seen);", "")
          STARTS("int i;", "0", LOCKED("seen++;"), ""),
      STATUS_BROKEN, "race +broken" },
    { "pthread_mutex_t m;\n" GATES ATOMS(LOCKED("printf(\"%d\", seen);"), "")
          STARTS("int i;", "0", LOCKED("seen++;"), ""),
      STATUS_PASS, "race +ok" },
    { "pthread_mutex_t m;\n" GATES ATOMS(
          "for (int go = 0; !go;) { " LOCKED("go = stop;") " } printf(\"%d\", seen + stop);", "")
          STARTS("int i;", "0", "", "seen = 1;" LOCKED("stop = 1;")),
      STATUS_PASS, "race +ok" },
    { "pthread_mutex_t m;\n" GATES ATOMS(LOCKED("") "printf(\"%d\", seen);", "")
          STARTS("int i; pthread_mutex_lock(&m);", "0", "seen++;", "pthread_mutex_unlock(&m);"),
      STATUS_PASS, "race +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "", "pthread_barrier_init(&trio, 0, 3);"),
      STATUS_BROKEN, "main\\(\\) must leave it alone" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "", "pthread_join(*t, 0); system(\"date\");"),
      STATUS_PASS, "progress +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "", "sleep(1); pthread_cancel(*t);"), STATUS_PASS,
      "progress +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "", "pthread_cancel(*t);"), STATUS_INCONCLUSIVE,
      "not modelled, while its atoms may be running" },
    { GATES ATOMS("", "pthread_cancel(*t);") STARTS("int i;", "0", "", "pthread_cancel(*t);"),
      STATUS_USAGE, "uses pthread_cancel, which is refused" },
    { "sem_t h, o, done;\nvoid emit_h(void) { puts(\"H\"); }\nvoid emit_o(void) { puts(\"O\"); }\n"
      "void go_h(void (*f)(void)) { sem_wait(&h); f(); sem_post(&done); }\n"
      "void go_o(void (*f)(void)) { sem_wait(&o); sem_post(&h); sem_post(&h);\n"
      "sem_wait(&done); sem_wait(&done); f(); sem_post(&o); }\n"
      "void *run_h(void *p) { puts(\"start\"); int water; go_h(emit_h); return p; }\nvoid "
      "*run_o(void *p) { go_o(emit_o); "
      "return p; }\n"
      "int main(void) { pthread_t t; sem_init(&o, 0, 1);\n"
      "for (int i = 0; i < 3; i++) pthread_create(&t, 0, i ? run_h : run_o, 0); }\n",
      STATUS_PASS, "--hydrogen run_h --oxygen run_o --bond 2,3" },
    { "sem_t h, o; pthread_barrier_t trio; int n;\nvoid bond(void) {}\n"
      "void init(void) { sem_init(&h, 0, 2); sem_init(&o, 0, 1); pthread_barrier_init(&trio, 0, "
      "3); }\n"
      "void add_h(void) { if (n >= 2) puts(\"\"); sem_wait(&h);\n bond();\n "
      "pthread_barrier_wait(&trio); sem_post(&h); }\n"
      "void add_o(void) { if (n >= 2) puts(\"\"); sem_wait(&o);\n bond();\n "
      "pthread_barrier_wait(&trio); sem_post(&o); }\n",
      STATUS_PASS, "--bond bond" },
    { GATES ATOMS("free(id);", "") STARTS("int i, *p = calloc(6, 4);", "&p[i]", "", ""),
      STATUS_BROKEN, "(crash|race) +broken" },
    { GATES ATOMS("free(id);", "") STARTS("int i, *p = calloc(1, 4);", "p", "", ""), STATUS_BROKEN,
      "(crash|race) +broken" },
    { GATES ATOMS(PRINTS_ID, "") STARTS("int i, *p = calloc(4, 4);", "&p[i]", "", ""),
      STATUS_BROKEN, "past the end of a block" },
    { GATES ATOMS("", "") READS("nh = 2 * (no = getchar() - '0'); s[nh] = 0;", "i < nh"),
      STATUS_PASS, "composition +ok" },
    { GATES ATOMS("", "") READS("scanf(\"%d\", &no); nh = 2 * no; s[20 * no] = 0;", "i < nh"),
      STATUS_INCONCLUSIVE, "at line [0-9]+, but on input that was made up" },
    { "pthread_mutex_t m;\n" GATES ATOMS(
          "for (int go = 0; !go;) { " LOCKED("go = seen == 6;") " } printf(\"%d\", seen);", "")
          STARTS("int i;", "0", LOCKED("seen++;"), ""),
      STATUS_PASS, "race +ok" },
    { "pthread_mutex_t m; sem_t here;\n" GATES ATOMS("sem_post(&here); " LOCKED(""), "") STARTS(
          "int i; pthread_mutex_lock(&m);", "0", "", "sem_wait(&here); pthread_mutex_unlock(&m);"),
      STATUS_INCONCLUSIVE, "holds a lock in main" },
    { "pthread_mutex_t m;\n" GATES ATOMS("for (int go = 0; !go;) { " LOCKED("go = stop;") " }", "")
          STARTS("int i; char s[9];", "0", "", "fgets(s, 9, stdin);\n" LOCKED("\nstop = 1;\n")),
      STATUS_INCONCLUSIVE, "waits or sleeps and then sets a flag" },
    { "void *prepare(void *p) { return p; }\n" GATES ATOMS("", "")
          STARTS("int i; pthread_create(t, 0, prepare, 0); pthread_join(*t, 0);", "0", "", ""),
      STATUS_PASS, "progress +ok" },
    { ROOMS("room[2]", "") NEEDS_MAIN("int *r = room; puts(\"\"); r[0] = 2; r[1] = 1;", "0"),
      STATUS_PASS, "progress +ok" },
    { PASSES("sem_wait(door); pthread_barrier_wait(&trio); for (int i = 0; i < 2; i++) {\n"
             "printf(\"bonding\"); puts(\"\");\n}\nsem_post(door);"),
      STATUS_INCONCLUSIVE, "bonds twice" },
    { "sem_t got;\n" GATES ATOMS("sem_post(&got);", "")
          STARTS("int i;", "&i", "sem_wait(&got);", ""),
      STATUS_INCONCLUSIVE, "waits in main\\(\\) at line [0-9]+ for an atom" },
    { "_Atomic int got;\n" GATES ATOMS("got++;", "") STARTS("int i;", "0", "while (got <= i);", ""),
      STATUS_INCONCLUSIVE, "waits in main\\(\\) at line [0-9]+ for an atom" },
    { "sem_t room;\n" GATES ATOMS("", "sem_post(&room);")
          STARTS("int i; sem_init(&room, 0, 5);", "0", "sem_wait(&room);", ""),
      STATUS_PASS, "progress +ok" },
    { GATES ATOMS("", "") STARTS("int i;", "0", "pthread_join(t[i], 0);", ""), STATUS_INCONCLUSIVE,
      "start all the threads, and then join them" },
    { "pthread_barrier_t go;\n" GATES ATOMS("pthread_barrier_wait(&go);", "")
          STARTS("int i; pthread_barrier_init(&go, 0, 7);", "0", "", "pthread_barrier_wait(&go);"),
      STATUS_INCONCLUSIVE, "waits here and also wakes others" },
    { "sem_t here, go; void admit(void) { sem_wait(&here); sem_post(&go); }\n" GATES ATOMS(
          "sem_post(&here); sem_wait(&go);", "") STARTS("int i;", "0", "", "while (i--) admit();"),
      STATUS_INCONCLUSIVE, "waits here and also wakes others" },
    { "sem_t done;\n" GATES ATOMS("", "sem_wait(&o); sem_post(&done);")
          STARTS("int i;", "0", "", "while (i--) sem_wait(&done);"),
      STATUS_BROKEN, "progress +broken" },
    { "pthread_mutex_t m;\n" GATES ATOMS(LOCKED(""), "")
          STARTS("int i; pthread_mutex_lock(&m);", "0", "", "getchar(); pthread_mutex_unlock(&m);"),
      STATUS_PASS, "progress +ok" },
    { "pthread_mutex_t m;\n" GATES ATOMS(LOCKED(""), "")
          STARTS("int i; pthread_mutex_lock(&m);", "0", "", "pthread_join(*t, 0);"),
      STATUS_BROKEN, "progress +broken" },
    { ROOMS("room[2]", "") NEEDS_MAIN("reset();", "0"), STATUS_PASS, "progress +ok" },
    { "#include \"start.h\"\n#define pthread_create(t, a, f, p) start(t, f, p)\n" ROOMS(
          "room[2] = { 2, 1 }", "printf(\"%d\", *(int *)id);")
          NEEDS_MAIN("static int one;", "&one"),
      STATUS_PASS, "crash +ok" },
    { ROOMS("room[2]", "") NEEDS_MAIN("", "0"), STATUS_BROKEN, "progress +broken" },
    { ROOMS("room[2] = { 2, 1 }, done[5]", "done[(long)id] = 1;")
          NEEDS_MAIN("", "\n(void *)ID_L\n"),
      STATUS_BROKEN, "crash +broken" },
    { GATES ATOMS("", "if (total) sem_wait(&o);") MAIN("i % 3", ""), STATUS_BROKEN,
      "progress +broken at 2 molecules, in a sample" },
    { PASSES("pthread_barrier_wait(&trio);"), STATUS_BROKEN, "composition +broken" },
    { PASSES("sem_wait(door); pthread_barrier_wait(&trio); sem_post(door);\n"
             "printf(\"bonded in molecule #%d\", 1);"),
      STATUS_PASS, "--bond 4" },
    { "sem_t s;\nvoid add_h(void) { sem_post(&s); }\nvoid add_o(void) {\n"
      "for (int i = rand(); i > 0; i--) continue;\n"
      "sem_wait(&s); sem_wait(&s);\nputs(\"made water\"); }\n",
      STATUS_PASS, "--bond-all 6" },
    { "char said[3];\n" GATES ATOMS("said[__sync_fetch_and_add(&seen, 1)] = 1;", "")
          MAIN("i % 3 && (total = 3)", ""),
      STATUS_INCONCLUSIVE, "only with more atoms than main" },
    { "char said[3];\n" GATES ATOMS("said[__sync_fetch_and_add(&seen, 1)] = 1;", "")
          MAIN("i % 3", ""),
      STATUS_BROKEN, "crash +broken" },
    { GATES ATOMS("assert(__sync_fetch_and_add(&seen, 1) < 3 && \"past the end\");", "")
          MAIN("i % 3 && (total = 3)", ""),
      STATUS_BROKEN, "crash +broken" },
    { "int main(void) { return fork(); }\n", STATUS_USAGE, "--match" },
    { NAMED(""), STATUS_PASS, "composition +ok" },
    { NAMED("sem_close(o);"), STATUS_INCONCLUSIVE, "closes or unlinks" },
    { "void hydrogen() { semget(1, 1, 0); releaseHydrogen(); }\nvoid oxygen() {}\n", STATUS_USAGE,
      "--match" },
    { "struct a { int drawn; } a; struct b { int read; }; sem_t s;\n"
      "void hydrogen() { a.drawn = rand(); if (((struct b *)&a)->read % 2) sem_wait(&s); "
      "releaseHydrogen(); }\n"
      "void oxygen() { releaseOxygen(); }\n",
      STATUS_USAGE, "uses rand, which is refused here" },
};

static void each_gets_the_result_that_it_deserves(void **state)
{
    char *path = test_format("%s/mine.c", (char *)*state);
    scratch_write(*state, "start.h",
                  "void start(pthread_t *t, void *(*f)(void *), void *p)\n"
                  "{ pthread_create(t, 0, f, p); }\n");
    for (size_t i = 0; i < ARRAY_LEN(cases); i++) {
        scratch_write(*state, "mine.c", cases[i].source);
        const struct outcome refusal = RUN("verify", path);
        assert_status(refusal, STATUS_USAGE);
        char *said = test_format("%s", refusal.err), *rest = NULL;
        char *command = strstr(refusal.err, "h2oviz verify ");
        enum status status = STATUS_USAGE;
        if (command) {
            const char *arguments[16] = { NULL };
            size_t count = 0;
            strtok_r(command, " ", &rest);
            while ((arguments[count] = strtok_r(NULL, " \n", &rest)))
                count++;
            arguments[count] = "--molecules=2";
            const struct outcome outcome = command_run((struct command){ .arguments = arguments });
            char *all = test_format("%s%s%s", said, outcome.out, outcome.err);
            free(said);
            said = all;
            status = (enum status)outcome.status;
            outcome_free(outcome);
        }
        if (status != cases[i].status || strstr(said, "at line 0"))
            fail_msg("case %zu ends with status %d:\n%s", i, status, said);
        assert_matches(said, cases[i].says);
        free(said);
        outcome_free(refusal);
    }
    free(path);
}

static void another_language_is_sent_to_check(void **state)
{
    scratch_write(*state, "water.go", "package main\nfunc main() {}\n");
    char *path = test_format("%s/water.go", (char *)*state);
    const struct outcome outcome = RUN("verify", path);
    assert_status(outcome, STATUS_USAGE);
    assert_matches(outcome.err, "another language.*h2oviz check LOG --match");
    outcome_free(outcome);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_gets_the_result_that_it_deserves),
        SCRATCH_TEST(another_language_is_sent_to_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
