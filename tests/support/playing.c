#include "support/playing.h"

#include "base/child.h"
#include "base/duration.h"
#include "base/random.h"
#include "support/test.h"
#include "ui/scene/scene.h"

struct playing playing_open(struct scenario *scenario, const struct solution *solution)
{
    struct error error;
    struct session *session =
        session_open(scenario, &(struct session_options){ .solution = solution }, &error);
    if (!session)
        test_fail("%s", error.text);
    return (struct playing){ session, session_adviser(session) };
}

void playing_close(struct playing playing)
{
    adviser_free(playing.adviser);
    session_close(playing.session);
}

struct advice playing_advice(struct playing playing)
{
    const struct advice *advice;
    while (!(advice = adviser_consult(playing.adviser, session_moves(playing.session),
                                      session_status(playing.session).step)))
        child_readable(adviser_descriptor(playing.adviser), SECOND);
    return *advice;
}

void playing_move(struct playing playing, struct move move)
{
    const struct scenario *scenario = session_scenario(playing.session);
    const struct possible_moves *possible = session_possible_moves(playing.session);
    bool listed = false;
    for (int i = 0; i < possible->count; i++) {
        const struct move other = move_from(&possible->items[i]);
        listed |= move_same(&other, &move);
    }
    if (!listed)
        test_fail("%s: %s is not listed", scenario->origin,
                  move_format(&scenario->molecule, &move).text);
    struct error error;
    if (!session_request(playing.session, (struct request){ REQUEST_MOVE, .move = move }, &error))
        test_fail("%s: %s", scenario->origin, error.text);
}

void playing_wander(struct playing playing, uint64_t seed, int steps)
{
    for (int i = 0; i < steps && !playing_has_won(playing); i++) {
        const struct possible_moves *possible = session_possible_moves(playing.session);
        if (!possible->count)
            return;
        const uint64_t draw = random_draw(seed, DRAW_TIE, (uint64_t)i);
        playing_move(playing, move_from(&possible->items[draw % (uint64_t)possible->count]));
    }
}

bool playing_has_won(struct playing playing)
{
    const struct verdict verdict = scene_verdict(session_scene(playing.session));
    return verdict_broken(&verdict) & session_scenario(playing.session)->goal;
}
