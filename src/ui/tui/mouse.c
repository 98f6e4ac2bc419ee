#include "ui/tui/mouse.h"

#include "ui/tui/app.h"
#include "ui/tui/keys.h"

enum { WHEEL_ROWS = 2 };

static bool contains(struct rect rect, struct point cell)
{
    return cell.x >= rect.x && cell.x < rect.x + rect.width && cell.y >= rect.y &&
           cell.y < rect.y + rect.height;
}

/* The topmost target at the cell that answers to this gesture, or NULL. Only a live panel leaves
 * the screen around it in use. */
static const struct target *target_at(const struct app *app, const struct targets *targets,
                                      struct mouse_event event)
{
    for (int i = targets->count - 1; i >= 0; i--) {
        const struct target *target = &targets->items[i];
        const bool scrolls = target->kind == TARGET_PANE || target->kind == TARGET_PANEL;
        if (contains(target->rect, event.cell) && (scrolls || event.gesture == GESTURE_CLICK))
            return target;
        if (target->kind == TARGET_PANEL && app->panel.kind && !app->panel.kind->live)
            return event.gesture == GESTURE_CLICK ? NULL : target;
    }
    return NULL;
}

/* A second click lets the thread go. */
static void pick(struct app *app, struct actor thread)
{
    if (!thread.number)
        return;
    app->view.picked = actor_same(app->view.picked, thread) ? NOBODY : thread;
    app->view.code_held = false;
    *app->view.message.text = '\0';
    player_reset(&app->player, false);
}

static void click(struct app *app, const struct target *target, struct point cell)
{
    switch (target->kind) {
    case TARGET_KEY:
        app_key(app, target->value);
        break;
    case TARGET_THREAD:
        pick(app, target->thread);
        break;
    case TARGET_PANE:
        if (target->value == PANE_PICTURE) {
            const struct actor first = picture_thread_at(&app->view.picture, cell);
            pick(app, first.number ? first : picture_thread_at(&app->second_view.picture, cell));
        }
        break;
    case TARGET_TITLE:
        view_enlarge(&app->view, (int)app->view.enlarged == target->value
                                     ? PANE_NONE
                                     : (enum pane)target->value);
        break;
    case TARGET_ITEM:
        app->panel.cursor = target->value;
        app_key(app, '\n');
        break;
    case TARGET_SLIDER:
        app->panel.cursor = target->value;
        app->panel.clicked_column = cell.x - target->rect.x;
        app_key(app, SPECIAL(KEY_MOUSE));
        break;
    case TARGET_PANEL:
        break;
    }
}

/* The timeline scrolls through the run. */
static void turn_wheel(struct app *app, const struct target *target, bool down)
{
    if (target->kind == TARGET_PANEL)
        app_key(app, SPECIAL(down ? KEY_DOWN : KEY_UP));
    else if (target->value != PANE_TIMELINE)
        view_scroll(&app->view, (enum pane)target->value, down ? WHEEL_ROWS : -WHEEL_ROWS);
    else if (!app->panel.kind)
        app_key(app, SPECIAL(down ? KEY_RIGHT : KEY_LEFT));
}

void mouse_act(struct app *app, const struct targets *targets, struct mouse_event event)
{
    const struct target *target = target_at(app, targets, event);
    if (!target)
        return;
    if (event.gesture == GESTURE_CLICK)
        click(app, target, event.cell);
    else
        turn_wheel(app, target, event.gesture == GESTURE_WHEEL_DOWN);
}

int mouse_key(const struct targets *targets, struct mouse_event event)
{
    for (int i = 0; i < targets->count && event.gesture == GESTURE_CLICK; i++)
        if (targets->items[i].kind == TARGET_KEY && contains(targets->items[i].rect, event.cell))
            return targets->items[i].value;
    return KEY_NONE;
}
