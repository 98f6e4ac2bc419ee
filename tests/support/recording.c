#include "support/recording.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/open.h"
#include "engine/stepped/stepper.h"
#include "strategies/catalog.h"
#include "support/test.h"

struct scenario *recording_scenario(const char *yaml)
{
    const struct strategy_names known = catalog_names();
    struct error error;
    struct scenario *scenario =
        scenario_parse("test.yaml", yaml, strlen(yaml), NULL, known.names, &error);
    if (!scenario)
        test_fail("%s", error.text);
    return scenario;
}

static void keep(void *context, const struct event *event)
{
    struct recording *recording = context;
    const struct molecule *molecule = &recording->scenario->molecule;
    validator_apply(recording->validator, event);
    if (event->kind == EVENT_NEXT || event->kind == EVENT_PART || event->kind == EVENT_VALUE)
        return;
    fprintf(recording->stream, "%" PRIu64 " %" PRId64 " %s %s %s %s\n", event->step,
            event->micros / 1000, event_names[event->kind],
            actor_name(molecule, event->thread).text, actor_name(molecule, event->atom).text,
            op_names[event->op]);
    fflush(recording->stream);
}

struct recording *recording_open(const char *yaml, const struct program *program)
{
    struct recording *recording = memory_new(1, sizeof *recording);
    recording->scenario = recording_scenario(yaml);
    recording->stream = open_memstream(&recording->log, &recording->log_size);
    const struct run_setup setup = { .scenario = recording->scenario, .sink = { keep, recording } };
    const struct rules_config rules = run_rules(&setup);
    recording->validator = validator_new(&rules, "molecule");
    struct error error;
    recording->run =
        program ? stepper_open(&setup, program, NULL, &error) : run_open(&setup, &error);
    if (!recording->run)
        test_fail("%s", error.text);
    return recording;
}

const struct verdict *recording_finish(struct recording *recording)
{
    const atomic_bool never = false;
    struct error error;
    if (!run_to_end(recording->run, &never, &error))
        test_fail("%s", error.text);
    return validator_verdict(recording->validator);
}

void recording_free(struct recording *recording)
{
    recording->run->close(recording->run);
    validator_free(recording->validator);
    scenario_free(recording->scenario);
    fclose(recording->stream);
    free(recording->log);
    free(recording);
}
