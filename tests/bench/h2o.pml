/* Five correct designs in Promela: the baseline of bench_verify.c.
 *
 *     spin -DBARRIER -DN=5 -a h2o.pml && gcc -O2 -DSAFETY -o pan pan.c && ./pan -E
 *
 * The design is BARRIER, MONITOR or BATON, as built in, or TURNSTILES or TICKETS, as in the samples
 * ok_two_turnstiles.c and ok_ticket_monitor.c. N is the number of molecules. Assertions check
 * composition, boundary, quorum and progress. Any waiter or newcomer may win a permit or the lock.
 * To be fair to SPIN, a critical section with no release is one step, and atoms of one element
 * arrive and first win in the order of their pids: until then they are interchangeable. */
#define H 0
#define O 1
#define ATOMS (3 * N)
#define KIND (_pid >= 2 * N)
#define ME (1 << _pid)
#define MY_TURN (_pid == 0 || _pid == 2 * N || (started & (ME >> 1)) != 0)
#define BEGUN (begun[H] + begun[O])
#define MOLECULE (BEGUN / 3 + 1)

byte arrived[2], begun[2], ended[2]; /* for the assertions only */
int started, parked[2], asleep;      /* a bit for each pid */
byte inside[2], count[2], ticket[2], bonding;
bit held;
#ifdef TURNSTILES
byte turnstile[2] = { 0, 1 };
#endif
#ifdef BATON
byte permits[2];
#else
byte permits[2] = { 2, 1 };
#endif

inline release() {
    atomic {
        assert(arrived[H] >= 2 * MOLECULE && arrived[O] >= MOLECULE);
        assert(BEGUN % 3 != 0 || ended[H] + ended[O] == BEGUN);
        begun[KIND]++;
        assert(BEGUN % 3 != 0 || begun[H] == 2 * begun[O])
    };
    d_step { ended[KIND]++ }
}

inline take_permit() {
    d_step { permits[KIND] > 0 && MY_TURN; started = started | ME; permits[KIND]-- }
}

inline issue(molecules) { permits[H] = permits[H] + 2 * molecules; permits[O] = permits[O] + molecules }

/* The last of three to reach barrier b issues permits for so many molecules. */
inline barrier(b, next) {
    d_step {
        if
        :: inside[b] == 2 -> inside[b] = 0; parked[b] = 0; issue(next)
        :: else -> inside[b]++; parked[b] = parked[b] | ME
        fi
    };
    (parked[b] & ME) == 0
}

inline lock() { d_step { !held && MY_TURN; started = started | ME; held = 1 } }

inline take_group() { d_step { count[H] = count[H] - 2; count[O]-- } }

inline try_to_form() {
    if
    :: bonding == 0 && count[H] >= 2 && count[O] >= 1 ->
        take_group();
        d_step { bonding = 3; ticket[H] = 2; ticket[O] = 1 };
        asleep = 0
    :: else
    fi
}

/* The atom that brings the count to `last` shuts the other turnstile and opens turnstile t. */
inline meet(t, change, last) {
    atomic {
        !held; held = 1; bonding = bonding + change;
        if
        :: bonding == last -> turnstile[1 - t] > 0; turnstile[1 - t]--; turnstile[t]++
        :: else
        fi;
        held = 0
    };
    turnstile[t] > 0 /* to take it and give it back is one step */
}

inline sleep() {
    d_step { asleep = asleep | ME; held = 0 };
    d_step { !held && (asleep & ME) == 0; held = 1 }
}

active [ATOMS] proctype atom() {
#ifdef TICKETS
    byte mine;
#endif
    d_step { arrived[KIND] == _pid - KIND * 2 * N; arrived[KIND]++ };
#if defined(BARRIER)
    take_permit(); barrier(0, 0); release(); barrier(1, 1);
#elif defined(MONITOR)
    atomic {
        lock(); count[KIND]++; try_to_form();
        do
        :: ticket[KIND] > 0 -> break
        :: else -> sleep()
        od;
        ticket[KIND]--; held = 0
    };
    release();
    atomic { lock(); bonding--; try_to_form(); held = 0 };
#elif defined(BATON)
    atomic {
        lock(); count[KIND]++;
        if
        :: count[H] >= 2 && (KIND == O || count[O] >= 1) -> issue(1); take_group()
        :: else -> held = 0
        fi
    };
    take_permit(); release(); barrier(0, 0);
    if :: KIND == O -> held = 0 :: else fi;
#elif defined(TURNSTILES)
    take_permit(); meet(0, 1, 3); release();
    atomic { meet(1, -1, 0); permits[KIND]++ };
#elif defined(TICKETS)
    atomic {
        lock(); mine = count[KIND] / (2 - KIND); count[KIND]++; asleep = 0;
        do
        :: bonding / 3 == mine && count[H] / 2 > mine && count[O] > mine -> break
        :: else -> sleep()
        od;
        mine = 0
    };
    release();
    d_step { bonding++; asleep = 0; held = 0 };
#else
#error name a design
#endif
returned: false /* ending the process would only add states */
}

active proctype at_rest() {
    byte i, back[2];
    atomic {
        timeout;
        for (i : 0 .. ATOMS - 1) { back[i >= 2 * N] = back[i >= 2 * N] + (atom[i]@returned) };
        assert(ended[H] >= 2 * N && ended[O] >= N && back[H] >= 2 * N && back[O] >= N)
    }
}
