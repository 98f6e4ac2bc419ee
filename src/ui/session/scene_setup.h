#ifndef UI_SESSION_SCENE_SETUP_H
#define UI_SESSION_SCENE_SETUP_H

#include "engine/run/run.h"
#include "ui/scene/scene.h"

/* An empty scene for this run, in the scenario's own words. */
struct scene *scene_for_run(const struct run_setup *setup);

#endif
