#include "engine/verify/unconfirmed.h"

#include "base/text.h"

/* The search keeps no names or lines, so only the kind of failure is known. */
static const char *const failures[RULE_COUNT] = {
    [RULE_COMPOSITION] = "A molecule can be made of the wrong atoms",
    [RULE_BOUNDARY] = "A molecule can begin before the last has finished",
    [RULE_PROGRESS] = "An atom can be left stuck or unbonded though its partners have arrived",
    [RULE_ONCE] = "More atoms can be released than have arrived",
    [RULE_RACE] = "Two threads can use a variable at once, and one of them writes",
    [RULE_CRASH] = "The solution can crash",
    [RULE_LEADER] = "A group can be led out of turn, or not at all",
    [RULE_QUORUM] = "An atom can bond before its partners have arrived",
    [RULE_OWN_RELEASE] = "An atom can return without making its own release",
    [RULE_ORDER] = "An atom can overtake one that was already asleep",
    [RULE_SPIN] = "A thread can go round a loop for ever, as after a timeout or a failed swap",
};

static const char *crash_of(const struct replay *replay)
{
    for (size_t i = 0; i < replay->event_count; i++)
        if (replay->events[i].kind == EVENT_CRASH)
            return replay->events[i].text;
    return NULL;
}

static void add_why_unseen(struct finding *finding, const struct replay *replay)
{
    const char *crash = crash_of(replay);
    const int line = replay->length ? replay->calls[replay->length - 1].line : 0;
    if (crash)
        text_append(finding->cause, sizeof finding->cause,
                    ". A replay ends before that, because the solution %s; fix that first", crash);
    else if (replay->gave_up && line)
        text_append(finding->cause, sizeof finding->cause,
                    ". A replay gives up before that, in a long loop at line %d; shorten the loop "
                    "to see the steps",
                    line);
    else if (replay->gave_up)
        text_append(finding->cause, sizeof finding->cause,
                    ". A replay gives up before that, as it takes too many steps");
    else
        text_append(finding->cause, sizeof finding->cause,
                    ". A replay of the same steps does not fail; look for something that differs "
                    "between runs, such as an address or a variable that was never set");
}

struct finding unconfirmed_explain(enum rule rule, const struct trace *trace,
                                   const struct replay *replay)
{
    struct finding finding = { .step = trace->length };
    if (rule == RULE_CRASH) {
        text_append(finding.brief, sizeof finding.brief, "%s", trace->fault.text);
        text_append(finding.cause, sizeof finding.cause,
                    "The solution %s. A replay takes the same steps, but cannot see this fault",
                    trace->fault.text);
        return finding;
    }
    text_append(finding.brief, sizeof finding.brief, "found by the search");
    text_append(finding.cause, sizeof finding.cause, "%s", failures[rule]);
    /* A replay may leave a loop before it has seen it close. */
    if (rule != RULE_SPIN)
        add_why_unseen(&finding, replay);
    return finding;
}
