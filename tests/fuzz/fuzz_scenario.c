/* A scenario is refused with its place, or saves as text that loads as an equal scenario. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/input.h"
#include "support/loading.h"

static void assert_placed(const struct error *error)
{
    const char *next = error->text + strlen("s.yaml");
    for (int part = 0; part < 2; part++) {
        assert_true(next[0] == ':' && isdigit((unsigned char)next[1]) && next[1] != '0');
        next += 1 + strspn(next + 1, "0123456789");
    }
    assert_true(next[0] == ':' && next[1] == ' ' && next[2]);
    assert_clean(error->text);
    /* libcyaml has no places, so the pass before it must catch every fault. */
    assert_null(strstr(error->text, "s.yaml:1:1: libyaml"));
}

static void assert_sound(const struct timed_note *note)
{
    const struct question *question = &note->question;
    assert_clean(note->text);
    assert_clean(question->ask);
    assert_in_range(question->answer, question->choice_count > 0, question->choice_count);
    for (int i = 0; i < question->choice_count; i++)
        assert_clean(question->choices[i]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    struct scenario *scenario =
        scenario_parse("s.yaml", (const char *)data, size, NULL, loading_strategies, &error);
    if (!scenario) {
        assert_placed(&error);
        return 0;
    }
    assert_clean(scenario->name);
    assert_clean(scenario->description);
    assert_clean(scenario->chapter);
    for (size_t i = 0; i < scenario->hint_count; i++)
        assert_clean(scenario->hints[i]);
    for (size_t i = 0; i < scenario->note_count; i++)
        assert_sound(&scenario->notes[i]);
    for (size_t i = 0; i < scenario->batch_count; i++)
        assert_clean(scenario->batches[i].note);

    struct scenario *copy = scenario_copy(scenario);
    char *saved = scenario_format(copy, &size);
    if (!saved)
        test_fail("%s", error.text);
    struct scenario *loaded = loading_parse(saved, NULL);
    assert_scenarios_equal(scenario, loaded);
    scenario_free(loaded);
    free(saved);
    scenario_free(copy);
    scenario_free(scenario);
    return 0;
}
