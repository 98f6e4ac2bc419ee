/* The shadows agree with a model. Each seeded case makes up a struct, sets some of its members, and
 * copies it about in every way that C has. It must then be able to use each member that the model
 * says is set, and must fault on one that is not. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/child.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "program/api/fault.h"
#include "program/loader/solution.h"
#include "support/scratch.h"
#include "support/test.h"

enum { CASES = 16, MOST_MEMBERS = 7, STEPS = 20, UNSET = -1, LINES_IN_CASE = 2 };

static const char *const objects[] = { "a", "b", "(*p)", "v[n - 1]", "wide", "(*g)" };
enum { OBJECTS = ARRAY_LEN(objects), GLOBAL = OBJECTS - 1 };

/* The last two are what unset memory is filled with. */
static const char *const values[] = { "0", "1", "-1", "5", "0x46c6c6c6", "0xc6c6c6c6c6c6c6c6" };

struct model {
    FILE *out;
    uint64_t seed, draws;
    int number, members;
    char names[MOST_MEMBERS][8];
    int values[OBJECTS][MOST_MEMBERS]; /* by index, or UNSET */
};

static int draw(struct model *model, size_t limit)
{
    return (int)(random_draw(model->seed, DRAW_TEST, model->draws++) % limit);
}

static void write_member(struct model *model, int member, bool likes_bits)
{
    static const struct {
        const char *name;
        size_t bits;
    } types[] = { { "_Bool", 1 },  { "unsigned char", 8 }, { "signed char", 8 },
                  { "short", 16 }, { "unsigned", 32 },     { "int", 32 },
                  { "long", 64 },  { "float", 0 },         { "double", 0 } };
    const int type = draw(model, ARRAY_LEN(types));
    const bool field = types[type].bits && draw(model, 4) < (likes_bits ? 3 : 1);
    const int length = !field && draw(model, 6) == 0 ? 2 + draw(model, 2) * 40 : 0;
    fprintf(model->out, "%s m%d", types[type].name, member);
    if (field)
        fprintf(model->out, " : %d",
                1 + draw(model, draw(model, 2) || !type ? types[type].bits : 3));
    if (length)
        fprintf(model->out, "[%d]", length);
    fputs("; ", model->out);
    snprintf(model->names[member], sizeof model->names[member], length ? "m%d[%d]" : "m%d", member,
             length - 1);
}

static void write_declarations(struct model *model)
{
    const int n = model->number;
    const bool likes_bits = draw(model, 2);
    fprintf(model->out, "typedef struct %s {", draw(model, 5) ? "" : "__attribute__((packed))");
    for (int member = 0; member < model->members; member++)
        write_member(model, member, likes_bits);
    fprintf(model->out,
            "} t%1$d; t%1$d g%1$d; t%1$d same%1$d(t%1$d s) { return s; }"
            "t%1$d last%1$d(long a, long b, long c, long d, long e, long f, t%1$d s) { return s; }"
            "t%1$d listed%1$d(int n, ...) { va_list l; va_start(l, n); return va_arg(l, t%1$d); }"
            "void fetch%1$d(t%1$d *to, t%1$d s) { t%1$d *from = &s; *to = *from; }"
            "void case%1$d(int n) { typedef t%1$d t; t a, b, *p = malloc(sizeof *p), *g = &g%1$d, "
            "want, (*through)(t) = same%1$d; int uses = 0; t v[%2$s]; %3$s t wide;",
            n, draw(model, 2) ? "n" : "2", draw(model, 4) ? "" : "_Alignas(64)");
}

static void write_copy(struct model *model, int to, int from)
{
    static const char *const copies[] = {
        "%s = %s; (void)%d;",
        "%s = n ? %s : g%d;",
        "%1$s = same%3$d(%2$s);",
        "%1$s = last%3$d(1, 2, 3, 4, 5, 6, %2$s);",
        "%1$s = listed%3$d(0, %2$s);",
        "%s = through(%s); (void)%d;",
        "fetch%3$d(&%1$s, %2$s);",
        "memmove(&%s, &%s, sizeof(t%d));",
        "{ t both[2] = { [1] = %2$s }; %1$s = both[n - 1]; (void)%3$d; }",
    };
    const int way = draw(model, ARRAY_LEN(copies));
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    fprintf(model->out, copies[way], objects[to], objects[from], model->number);
#pragma GCC diagnostic pop
    memmove(model->values[to], model->values[from], sizeof model->values[to]);
}

static void write_step(struct model *model)
{
    const int to = draw(model, OBJECTS), from = draw(model, OBJECTS), kind = draw(model, 10);
    const int member = draw(model, (size_t)model->members), value = draw(model, ARRAY_LEN(values));
    const char *name = model->names[member];
    if (kind < 4) {
        fprintf(model->out, kind % 2 ? "%s.%s = %s;" : "%s.%s = (n - 1) * %s;", objects[to], name,
                values[value]);
        model->values[to][member] = value;
    } else if (kind == 4) {
        fprintf(model->out, "%s.%s = %s.%s;", objects[to], name, objects[from], name);
        model->values[to][member] = model->values[from][member];
    } else if (kind == 5) {
        fputs("p = realloc(p, 2 * sizeof *p);", model->out);
    } else {
        write_copy(model, to, from);
    }
}

/* It takes two lines, and only the second may fault. Returns whether it must. */
static bool write_case(struct model *model)
{
    model->members = 1 + draw(model, MOST_MEMBERS);
    for (int object = 0; object < OBJECTS; object++)
        for (int member = 0; member < model->members; member++)
            model->values[object][member] = object == GLOBAL ? 0 : UNSET;
    write_declarations(model);
    for (int step = 0; step < STEPS; step++)
        write_step(model);
    int unset[OBJECTS * MOST_MEMBERS];
    size_t count = 0;
    for (int at = 0; at < OBJECTS * model->members; at++) {
        const int value = model->values[at % OBJECTS][at / OBJECTS];
        if (value == UNSET)
            unset[count++] = at;
        else
            fprintf(
                model->out,
                "want.%2$s = %3$s; if (%1$s.%2$s != want.%2$s) abort();"
                "if (%1$s.%2$s < 0) uses++; if (!%1$s.%2$s) uses++; %1$s.%2$s++; %1$s.%2$s *= n;",
                objects[at % OBJECTS], model->names[at / OBJECTS], values[value]);
    }
    const int at = count ? unset[draw(model, count)] : 0;
    fprintf(model->out, "\nif (%s.%s) uses++; }\n", objects[at % OBJECTS],
            model->names[at / OBJECTS]);
    return count > 0;
}

static void write_file(FILE *out, uint64_t seed, bool *faults)
{
    struct model model = { .out = out, .seed = seed };
    fputs("#include <stdarg.h>\n", model.out);
    for (; model.number < CASES; model.number++)
        faults[model.number] = write_case(&model);
    fputs("void (*const cases[])(int) = {", model.out);
    for (int number = 0; number < CASES; number++)
        fprintf(model.out, "case%d,", number);
    fputs("}; void hydrogen(void) { cases[atoi(getenv(\"CASE\"))](2); } void oxygen(void) {}\n",
          model.out);
}

struct trial {
    const struct solution *solution;
    struct fault_report *report; /* shared with the child */
};

static int perform(struct host *host)
{
    (void)host;
    return 0;
}

static void prepare(struct host *host, enum object_kind kind, void *object, int value)
{
    (void)host, (void)kind, (void)object, (void)value;
}

static void run_case(int socket, void *context)
{
    (void)socket;
    static const struct host_type type = { .perform = perform, .prepare = prepare };
    const struct trial *trial = context;
    struct problem problem = { 0 };
    struct error error;
    fault_listen(trial->report);
    molecule_parse(&problem.molecule, "H2O", &error);
    const struct program *program = solution_load(trial->solution, &problem, &error);
    struct water *water = memory_new(1, program->size);
    struct host host = { .type = &type };
    host_enter(&host);
    program->init(water);
    program->join(water, &(struct atom){ .element = 0 });
    strcpy(trial->report->text, "returns");
}

static void check_file(const char *folder, uint64_t seed, struct fault_report *report)
{
    bool faults[CASES];
    char *text = NULL, *path = test_format("%s/mine.c", folder), *diagnostics = NULL;
    size_t size = 0;
    FILE *out = text_stream(&text, &size);
    write_file(out, seed, faults);
    fclose(out);
    scratch_write(folder, "mine.c", text);
    struct error error;
    struct solution *solution = solution_compile(path, SOLUTION_INSTRUMENTED, &diagnostics, &error);
    if (!solution && !getenv("CI") && strstr(error.text, "cannot run the C compiler"))
        skip();
    if (!solution)
        test_fail("%s\n%s", error.text, diagnostics ? diagnostics : "");
    assert_null(solution_not_checked(solution));
    const char *lines = strchr(text, '\n') + 1;
    for (int number = 0; number < CASES; number++) {
        char word[16];
        snprintf(word, sizeof word, "%d", number);
        setenv("CASE", word, true);
        *report = (struct fault_report){ .line = 0 };
        struct child child;
        REQUIRE(child_start(&child, run_case, &(struct trial){ solution, report },
                            CHILD_KEEPS_STDERR, &error));
        child_receive(child.socket, word, 1);
        child_reap(&child, true);
        const char *end = strchr(strchr(lines, '\n') + 1, '\n') + 1;
        const int line = faults[number] ? 1 + LINES_IN_CASE * (number + 1) : 0;
        if (report->line != line || !strstr(report->text, line ? "never initialized" : "returns"))
            test_fail("%s, seed %lu: \"%s\", where line %d should fault, in\n%.*s", getenv("CC"),
                      seed, report->text, line, (int)(end - lines), lines);
        lines = end;
    }
    solution_free(solution);
    free(path);
    free(text);
}

/* UNSET_FILES asks for more than one file for each compiler. */
static void a_member_faults_just_if_it_is_unset(void **state)
{
#ifndef __x86_64__
    skip();
#endif
    struct fault_report *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    REQUIRE(report != MAP_FAILED);
    const char *asked = getenv("UNSET_FILES");
    for (uint64_t seed = 0; seed < 2 * (asked ? strtoul(asked, NULL, 10) : 1); seed++) {
        setenv("CC", seed % 2 ? "clang" : "gcc", true);
        check_file(*state, seed, report);
    }
    munmap(report, sizeof *report);
}

int main(void)
{
    const struct CMUnitTest tests[] = { SCRATCH_TEST(a_member_faults_just_if_it_is_unset) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
