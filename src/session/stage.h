#ifndef SESSION_STAGE_H
#define SESSION_STAGE_H

#include "run/run.h"
#include "scene/scene.h"

/* An empty scene for this run, in the scenario's own words. */
struct scene *stage_scene(const struct run_setup *setup);

#endif
