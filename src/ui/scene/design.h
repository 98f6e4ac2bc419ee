/* A solution's design, as its events show it: the stations at which its threads can wait, in the
 * order in which threads meet them, and who is at each. Queries behave as those of scene.h do. */
#ifndef UI_SCENE_DESIGN_H
#define UI_SCENE_DESIGN_H

#include "ui/scene/scene.h"

enum { NO_STATION = -1, BOND_STATION = 0, MAX_STATIONS = MAX_PARTS + 16, STATION_NAME_SIZE = 40 };

/* A thread is outside a station or inside it. */
enum station_kind {
    STATION_BOND,      /* inside: bonding, or bonded and waiting at nothing else */
    STATION_SEMAPHORE, /* outside only */
    STATION_LOCK,      /* inside: its holder, unless that has gone on to another station */
    STATION_CONDITION, /* inside only: its sleepers */
    STATION_BARRIER,   /* inside: those whom it has counted, until they go on */
    STATION_UNNAMED,   /* outside only: one call's waits on objects that are no parts */
    STATION_RETURNED,  /* outside only: atoms whose threads returned before their release */
};

enum spot_side { SIDE_OUTSIDE, SIDE_INSIDE, SPOT_SIDES };

struct spot {
    int station;
    enum spot_side side;
};

/* Threads are told apart by lane: one for each element, and one for those that are no atoms. */
enum { BACKGROUND_LANE = MAX_ELEMENTS, LANES, ALL_LANES = (1 << LANES) - 1 };

struct station {
    enum station_kind kind;
    int part; /* or NO_PART, and then it is known by its line */
    int line;
    char name[STATION_NAME_SIZE]; /* may be empty */
    unsigned lanes;               /* a bit for each lane that has come to it */
    int column;                   /* stations for different elements can share one */
    int lock;                     /* the station of a condition's lock, or NO_STATION */
    bool met;                     /* some thread has come to it */
    bool approached;              /* some thread has stood outside it */
    bool ungated; /* some thread came to this barrier without one of its element's own permits */
};

struct design {
    int count;
    struct station stations[MAX_STATIONS];
    int order[MAX_STATIONS];
    /* By part: the station of the lock under which a counter changes, or NO_STATION. */
    int guards[MAX_PARTS];
    bool changed[MAX_PARTS];
    bool settled; /* it was adopted, so what has been met will not move */
};

enum { WAKES_KEPT = 8 };

/* What the thread that took the latest step did to others. */
struct effects {
    int posted; /* the semaphore's station, or NO_STATION */
    int wake_count;
    struct actor woken[WAKES_KEPT];
};

const struct design *scene_design(const struct scene *scene);
const struct effects *scene_effects(const struct scene *scene);

/* Start a new scene with what another run of the same solution showed. */
void scene_adopt_design(struct scene *scene, const struct design *design);

/* The threads of some lanes on one side of a station, in the order in which they got there. */
size_t scene_standing(const struct scene *scene, int station, enum spot_side side, unsigned lanes,
                      struct actor *out, size_t most);

/* Its station is NO_STATION if the thread is gone. */
struct spot scene_spot(const struct scene *scene, struct actor actor);

/* Whether a thread took a semaphore's permit that is still out. */
bool scene_holds_permit(const struct scene *scene, struct actor actor);

int design_count_kind(const struct design *design, enum station_kind kind);

/* The only element that comes to a station, or NO_ELEMENT. */
int station_element(const struct station *station);

#endif
