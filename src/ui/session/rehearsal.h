#ifndef UI_SESSION_REHEARSAL_H
#define UI_SESSION_REHEARSAL_H

#include "ui/session/scene_setup.h"

/* Run a few groups off screen and give `scene`, which is new, the design that they show, so that
 * every station is in its place from the first frame. What they miss, the scene learns later. */
void rehearse(struct scene *scene, const struct run_setup *setup);

#endif
