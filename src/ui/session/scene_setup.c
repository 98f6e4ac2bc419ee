#include "ui/session/scene_setup.h"

struct scene *scene_for_run(const struct run_setup *setup)
{
    const struct scenario *scenario = setup->scenario;
    struct scene_words words = {
        .group = scenario_group_label(scenario),
        .leader_action = scenario->leader_action,
        .notes = scenario->notes,
    };
    for (int e = 0; e < scenario->molecule.elements; e++)
        words.element[e] = scenario_label(scenario, e);
    const struct rules_config rules = run_rules(setup);
    return scene_new(&rules, &words);
}
