#include "support/example.h"

#include <stdlib.h>
#include <string.h>

#include "support/command.h"
#include "support/scratch.h"

void example_write(const char *folder, const char *name, const struct example *example)
{
    char *source =
        test_format("%s\nsem_t h_, o_; pthread_barrier_t b_; void bond(sem_t *, void (*)(void));\n"
                    "void hydrogen(void) { %s\n  bond(&h_, releaseHydrogen); }\n"
                    "void oxygen(void) { %s\n  bond(&o_, releaseOxygen); }\n"
                    "void bond(sem_t *s, void (*release)(void)) { sem_wait(s); release();\n"
                    "  pthread_barrier_wait(&b_); sem_post(s); }\n"
                    "void h2oCreate(void) { sem_init(&h_, 0, 2); sem_init(&o_, 0, 1);\n"
                    "  pthread_barrier_init(&b_, 0, 3); %s }\n",
                    example->globals, example->hydrogen, example->oxygen, example->set_up);
    scratch_write(folder, name, source);
    free(source);
}

void assert_verdict(const char *folder, const char *path, const char *compiler,
                    const char *molecules, const char *verdict)
{
    const struct outcome outcome = command_run((struct command){
        .arguments = LIST("verify", "--json", "--timeout=300s", "--molecules", molecules, path),
        .environment = compiler ? LIST(compiler) : NULL,
        .folder = folder });
    const bool excused = strstr(outcome.out, "cannot run the C") && !getenv("CI");
    if (!excused && !test_matches(outcome.out, verdict))
        test_fail("%s: no /%s/ in\n%s%s\nfor\n%s", compiler ? compiler : path, verdict, outcome.out,
                  outcome.err, scratch_read(folder, path));
    outcome_free(outcome);
}

void examples_check(const char *folder, const char *name, const char *compiler,
                    const struct example *examples)
{
#ifndef __x86_64__
    skip();
#endif
    for (const struct example *example = examples; example->verdict; example++) {
        example_write(folder, name, example);
        assert_verdict(folder, name, compiler, "1", example->verdict);
    }
}
