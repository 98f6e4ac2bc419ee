#include "ui/tui/picture/picture.h"

#include "ui/tui/panes/panes.h"

int picture_rows(const struct scene *scene, int width, int most_rows)
{
    return smaller(reactor_rows(scene, width, ATOM_SMALL), most_rows);
}

void picture_draw(struct picture *picture, const struct canvas *canvas, const struct frame *frame,
                  struct actor picked)
{
    motion_begin(&picture->motion, (struct point){ canvas->width, canvas->height }, frame->now);
    reactor_draw(canvas, frame, &picture->motion, picked);
}

void picture_hide(struct picture *picture)
{
    *picture = (struct picture){ 0 };
}

bool picture_moving(const struct picture *picture)
{
    return picture->motion.moving;
}

struct actor picture_thread_at(const struct picture *picture, struct point cell)
{
    for (int i = 0; i < picture->motion.count; i++)
        if (point_same(picture->motion.transitions[i].to, cell))
            return picture->motion.transitions[i].actor;
    return NOBODY;
}
