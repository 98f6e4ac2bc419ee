#include "ui/tui/draw/motion.h"

#include <math.h>

#include "base/duration.h"

enum { GLIDE_TIME = 320 * MILLISECOND };

void motion_begin(struct motion *motion, struct point size, int64_t now)
{
    motion->fresh = !point_same(size, motion->size);
    int kept = 0;
    for (int i = 0; i < motion->count && !motion->fresh; i++) {
        if (motion->glides[i].seen) {
            motion->glides[kept] = motion->glides[i];
            motion->glides[kept++].seen = false;
        }
    }
    motion->count = kept;
    motion->size = size;
    motion->now = now;
    motion->moving = false;
}

/* Fast at first, so that an atom answers a key at once, then settling. */
static struct point position(const struct glide *glide, int64_t now)
{
    const double left = fmax(0, 1 - (double)(now - glide->start) / GLIDE_TIME);
    return (struct point){ glide->to.x + (int)lround((glide->from.x - glide->to.x) * left * left),
                           glide->to.y + (int)lround((glide->from.y - glide->to.y) * left * left) };
}

struct point motion_place(struct motion *motion, struct actor actor, struct point target,
                          struct point entry)
{
    int index = 0;
    while (index < motion->count && !actor_same(motion->glides[index].actor, actor))
        index++;
    if (index == MAX_GLIDES)
        return target;

    struct glide *glide = &motion->glides[index];
    if (index == motion->count) {
        motion->count++;
        *glide = (struct glide){ actor, motion->fresh ? target : entry, target, motion->now, true };
    } else if (!point_same(glide->to, target)) {
        *glide = (struct glide){ actor, position(glide, motion->now), target, motion->now, true };
    }
    glide->seen = true;
    const struct point at = position(glide, motion->now);
    motion->moving |= !point_same(at, target);
    return at;
}
