#include "model/events/rule.h"

#include <stddef.h>

const char *const rule_names[RULE_COUNT + 1] = {
    "composition", "boundary", "progress",    "once",  "race", "crash",
    "leader",      "quorum",   "own-release", "order", "spin", NULL,
};
