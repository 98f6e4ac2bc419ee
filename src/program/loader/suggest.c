#include "program/loader/suggest.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/libc/shim.h"
#include "program/loader/assembly.h"
#include "program/loader/source.h"

enum { MOST_FUNCTIONS = 64, BY_HELPER = 1 << ROLES, BY_BOTH = BY_HELPER - 1, LINE_SIZE = 256 };

#define MOLECULE "mol[^ ]{1,2}cul" /* its "e" may have an accent */
#define MOLECULE_WORDS MOLECULE "|water|h2[o0]"
#define BOND_WORDS "bond|release|react|combin|formed|creat|" MOLECULE_WORDS
#define FAREWELL_WORDS "done|finish|leav|left|exit|bye|depart|terminat"

/* The calls by which a thread lets others go on, in C and in the mangled names of C++. */
#define LETS_GO "_post|unlock|_signal|_broadcast|7release|notify_|(lock_guard|_lock).*D[12]Ev"
#define WAITS "_wait|7acquire|4wait"

struct function {
    struct assembly_symbol symbol;
    uint64_t callees;   /* a bit for each function */
    uint64_t handed;    /* likewise, for those whose address it takes */
    bool starts;        /* threads; if not, those functions are its callbacks */
    bool address_taken; /* as a thread's is */
    bool synchronizes;
    bool logs; /* it prints what its callers give it, so a bond is at one of those calls */
    /* What is printed before this line only announces an arrival. 0 if it never waits, and -1 if
     * it first does at a barrier, which may come after the bond. */
    int first_wait;
    int last_call;     /* the line of its last wait or post; 0 if it has none */
    bool ends_waiting; /* that is a wait, so that its caller may yet hold the others back */
    bool is_atom;
    bool by_each;        /* some call of it is not for the last atom alone */
    unsigned reached_by; /* a bit for each role, and BY_HELPER */
};

struct outline {
    const struct solution *solution;
    struct function functions[MOST_FUNCTIONS];
    int count;
    bool forks;
};

static struct function *find(struct outline *outline, const char *name)
{
    for (int i = 0; i < outline->count; i++)
        if (strcmp(outline->functions[i].symbol.name, name) == 0)
            return &outline->functions[i];
    return NULL;
}

/* In either case. */
static bool says(const char *text, const char *words)
{
    char lower[LINE_SIZE] = "";
    for (size_t i = 0; text[i] && i + 1 < sizeof lower; i++)
        lower[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    return source_line_matching(lower, words);
}

/* The line itself if it has an `if`, or else the one that it is indented under. */
static struct source_line header_of(const char *text, int line)
{
    struct source_line header = source_line(text, line);
    const size_t depth = strspn(header.text, " \t");
    if (source_line_matching(header.text, "\\b(if|else)\\b"))
        return header;
    while (--line > 0) {
        header = source_line(text, line);
        if (strspn(header.text, " \t") < depth &&
            source_line_matching(header.text, "^[ \t}]*[a-zA-Z_]"))
            break;
    }
    /* An `if` that is complete governs no later line. */
    return source_line_matching(header.text, "[;}][ \t]*$") ? (struct source_line){ "" } : header;
}

/* Whether only the atom that completes a molecule seems to reach the line. */
static bool completes_molecule(const char *text, int line)
{
    const struct source_line header = header_of(text, line);
    return source_line_matching(header.text, "\\bif\\b.*(>= *2|> *1)\\b") ||
           (source_line_matching(header.text, "^[ \t}]*(if|else)\\b") &&
            says(source_line(text, line).text, MOLECULE_WORDS));
}

/* A C++ function that is still mangled is a member or a lambda, which no option names so. */
static void add_function(struct outline *outline, const char *name)
{
    if (outline->count < MOST_FUNCTIONS && !text_starts_with(name, "_Z") && !find(outline, name))
        text_append(outline->functions[outline->count++].symbol.name,
                    sizeof outline->functions->symbol.name, "%s", name);
}

/* One that takes a format, or that one function calls with text on more than one line. */
static void find_loggers(struct outline *outline)
{
    struct {
        const struct function *caller;
        int line;
        bool repeats, prints;
    } calls[MOST_FUNCTIONS] = { 0 };
    for (struct assembly at = assembly_start(&outline->solution->compiled); assembly_next(&at);) {
        struct function *caller = find(outline, at.function);
        const struct function *callee = find(outline, assembly_callee(&at).name);
        if (!caller)
            continue;
        caller->logs |= assembly_calls(&at, "vprintf vfprintf vdprintf vsnprintf vsprintf vsyslog");
        calls[caller - outline->functions].prints |= assembly_prints(&at);
        if (!callee || !strchr(source_line(outline->solution->text, at.line).text, '"'))
            continue;
        const ptrdiff_t i = callee - outline->functions;
        calls[i].repeats |= calls[i].caller == caller && calls[i].line != at.line;
        calls[i].caller = caller;
        calls[i].line = at.line;
    }
    for (int i = 0; i < outline->count; i++)
        outline->functions[i].logs |= calls[i].repeats && calls[i].prints;
}

static void read_outline(struct outline *outline)
{
    const struct compiled *compiled = &outline->solution->compiled;
    for (struct assembly at = assembly_start(compiled); assembly_next(&at);)
        if (at.line) {
            const struct assembly_symbol callee = assembly_callee(&at);
            add_function(outline, at.function);
            if (*callee.name && suggest_may_bond(callee.name) && !shim_resolve(callee.name))
                add_function(outline, callee.name); /* which a course's driver may define */
        }
    for (struct assembly at = assembly_start(compiled); assembly_next(&at);) {
        struct function *caller = find(outline, at.function);
        const struct assembly_symbol callee = assembly_callee(&at);
        if (!caller)
            continue;
        caller->starts |= assembly_calls(&at, "pthread_create thrd_create");
        outline->forks |= strcmp(callee.name, "fork") == 0;
        caller->synchronizes |= strstr(callee.name, "_wait") || strstr(callee.name, "_post");
        if (!caller->first_wait && strstr(callee.name, "_wait"))
            caller->first_wait = strstr(callee.name, "barrier") ? -1 : at.line;
        for (struct assembly_symbol symbol = { 0 }; assembly_next_symbol(&at, &symbol);) {
            struct function *other = find(outline, symbol.name);
            if (other && *callee.name) {
                caller->callees |= (uint64_t)1 << (other - outline->functions);
                other->by_each |= !completes_molecule(outline->solution->text, at.line);
            } else if (other && other != caller) {
                other->address_taken = true;
                caller->handed |= (uint64_t)1 << (other - outline->functions);
            }
        }
    }
}

/* A call of a function that synchronizes counts, whichever is defined first. */
static void find_last_calls(struct outline *outline)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (struct assembly at = assembly_start(&outline->solution->compiled);
             assembly_next(&at);) {
            struct function *caller = find(outline, at.function);
            const struct assembly_symbol name = assembly_callee(&at);
            if (!caller || !*name.name || at.line <= caller->last_call)
                continue;
            const struct function *callee = find(outline, name.name);
            if (callee ? !callee->last_call || callee->logs
                       : !source_line_matching(name.name, LETS_GO "|" WAITS))
                continue;
            caller->last_call = at.line;
            caller->ends_waiting =
                callee ? callee->ends_waiting : source_line_matching(name.name, WAITS);
            changed = true;
        }
    }
}

static void reach(struct outline *outline, struct function *function, unsigned by)
{
    if (!function || (function->reached_by & by))
        return;
    function->reached_by |= by;
    for (int i = 0; i < outline->count; i++)
        if ((function->callees | (function->starts ? 0 : function->handed)) >> i & 1)
            reach(outline, &outline->functions[i], by);
}

/* A callback has its address taken too, but it does not synchronize. */
static int thread_likeness(const struct function *function)
{
    return function->address_taken + (function->address_taken && function->last_call);
}

static struct function *guess_atom(struct outline *outline, enum role role)
{
    static const char *const patterns[ROLES] = {
        "[hH][yYiI][dD][rR]?|^[hH]($|[_A-Z]|atom|thread|ready|func)|_[hH]($|_)|[a-z]H$",
        "[oO][xX][yYiI]|^[oO]($|[_A-Z]|atom|thread|ready|func)|_[oO]($|_)|[a-z]O$",
    };
    struct function *best =
        find(outline, shape_function(&outline->solution->shape, (enum shape_part)role));
    if (best)
        return best;
    for (struct function *at = outline->functions; at < outline->functions + outline->count; at++)
        if (source_line_matching(at->symbol.name, patterns[role]) &&
            !text_starts_with(at->symbol.name, "release") &&
            (!best || thread_likeness(at) > thread_likeness(best)))
            best = at;
    return best;
}

static bool speaks_of_bonds(const char *text)
{
    return says(text, BOND_WORDS) && !says(text, "wait|ready") &&
           (!says(text, "created") || says(text, MOLECULE_WORDS));
}

bool suggest_may_bond(const char *function)
{
    return says(function, BOND_WORDS) &&
           !says(function,
                 "wait|ready|creat(ed|e$|e_?thr)|thread|lock|mutex|sem|init|free|destroy|^__");
}

struct bond_guess {
    char places[SHAPE_TEXT_SIZE];
    int lines[ROLES + 1]; /* by role, then a helper's; if the places are lines */
    unsigned reached_by;
    bool only_announces;
    bool by_each; /* some place looks like one atom's own, and not that of whoever completes a
                     molecule */
};

/* With `by_each`, a function that only the atom that completes a molecule calls is passed over. */
static struct bond_guess guess_functions(const struct outline *outline, bool by_each)
{
    struct bond_guess guess = { 0 };
    for (const struct function *at = outline->functions; at < outline->functions + outline->count;
         at++)
        if (at->reached_by && !(at->reached_by & guess.reached_by) && !at->address_taken &&
            !at->synchronizes && (at->by_each || !by_each) && suggest_may_bond(at->symbol.name)) {
            text_append(guess.places, sizeof guess.places, "%s%s", *guess.places ? "," : "",
                        at->symbol.name);
            guess.reached_by |= at->reached_by;
            guess.by_each |= at->by_each;
        }
    return guess;
}

/* How many words of the first line are in the second. */
static int likeness(const char *text, int first, int second)
{
    const struct source_line words = source_line(text, first), other = source_line(text, second);
    int count = 0;
    for (const char *at = words.text; *(at += strspn(at, " \t"));) {
        const size_t length = strcspn(at, " \t");
        count += text_has_word(other.text, at, length);
        at += length;
    }
    return count;
}

/* The line without the statements that follow its last string. */
static struct source_line up_to_print(const char *text, int number)
{
    struct source_line line = source_line(text, number);
    const char *quote = strrchr(line.text, '"');
    char *end = quote ? strchr(quote, ';') : NULL;
    if (end)
        *end = '\0';
    return line;
}

enum candidates { LINES_WORDED, LINES_PRINTING, LINES_AT_BARRIERS };

static bool is_candidate(struct outline *outline, const struct function *caller,
                         const struct assembly *at, enum candidates which)
{
    if (which == LINES_AT_BARRIERS)
        return assembly_calls(at, "pthread_barrier_wait");
    const struct function *callee = find(outline, assembly_callee(at).name);
    if (caller->logs || !(assembly_prints(at) || (callee && callee->logs)))
        return false;
    return which == LINES_PRINTING ||
           (speaks_of_bonds(up_to_print(outline->solution->text, at->line).text) &&
            (at->line > caller->first_wait ||
             completes_molecule(outline->solution->text, at->line)));
}

/* How well a print's place suits a bond, from worst to best. */
enum place { PLACE_FAREWELL, PLACE_ARRIVAL, PLACE_LATE, PLACE_HELD };

/* A line after the thread's last post may be a misplaced bond, which must not be hidden. So it
 * yields only to one that can be the bond, unless it says that the thread is leaving. */
static enum place place_of(const char *text, const struct function *caller, int line)
{
    const struct source_line words = source_line(text, line);
    const bool is_late =
        caller->last_call && line > caller->last_call && (caller->is_atom || !caller->ends_waiting);
    if (is_late && says(words.text, FAREWELL_WORDS))
        return PLACE_FAREWELL;
    if (is_late)
        return source_line_matching(words.text, "[\"'][HO](\\\\n| )?[\"']") ? PLACE_HELD
                                                                            : PLACE_LATE;
    return line < caller->first_wait || says(words.text, "wait|ready|arriv|start") ? PLACE_ARRIVAL
                                                                                   : PLACE_HELD;
}

/* For each kind of thread, the last such line of those in the best place; but for oxygen, the one
 * most like hydrogen's. */
static struct bond_guess guess_lines(struct outline *outline, enum candidates which)
{
    const char *text = outline->solution->text;
    struct bond_guess guess = { 0 };
    int *lines = guess.lines;
    enum place best[ROLES + 1] = { PLACE_ARRIVAL, PLACE_ARRIVAL, PLACE_ARRIVAL };
    for (int by = 0; by <= ROLES; by++)
        for (struct assembly at = assembly_start(&outline->solution->compiled);
             assembly_next(&at);) {
            const struct function *caller = find(outline, at.function);
            if (!caller || !at.line || !(caller->reached_by >> by & 1) ||
                !is_candidate(outline, caller, &at, which))
                continue;
            const enum place place =
                which == LINES_AT_BARRIERS ? PLACE_HELD : place_of(text, caller, at.line);
            if (place < best[by])
                continue;
            guess.reached_by |= 1U << by;
            if (place > best[by] || by != OXYGEN || !lines[HYDROGEN] || !lines[by] ||
                likeness(text, lines[HYDROGEN], at.line) >=
                    likeness(text, lines[HYDROGEN], lines[by]))
                lines[by] = at.line;
            best[by] = place;
        }
    for (int by = 0; by <= ROLES; by++)
        if (lines[by] && (by == 0 || lines[by] != lines[by - 1]) && (by < ROLES || !*guess.places))
            text_append(guess.places, sizeof guess.places, "%s%d", *guess.places ? "," : "",
                        lines[by]);
    for (int role = 0; role < ROLES; role++)
        guess.by_each |= !completes_molecule(text, lines[role]);
    guess.only_announces = best[HYDROGEN] == PLACE_ARRIVAL && best[OXYGEN] == PLACE_ARRIVAL;
    return guess;
}

static bool is_for_each_atom(const struct bond_guess *guess)
{
    return (guess->reached_by & BY_BOTH) == BY_BOTH && guess->by_each;
}

/* A line that gives the number of its molecule, after the barrier, only reports a bond: it may be
 * printed out of turn. */
static struct bond_guess guess_bond(struct outline *outline)
{
    struct bond_guess guess = guess_functions(outline, true);
    if (!is_for_each_atom(&guess))
        guess = guess_functions(outline, false);
    if (*guess.places)
        return guess;
    const struct bond_guess barriers = guess_lines(outline, LINES_AT_BARRIERS);
    guess = guess_lines(outline, LINES_WORDED);
    const int line = guess.lines[HYDROGEN];
    const bool reports =
        line > barriers.lines[HYDROGEN] &&
        says(source_line(outline->solution->text, line).text, MOLECULE "[ae] *#?%");
    if (*guess.places)
        return reports && is_for_each_atom(&barriers) ? barriers : guess;
    guess = guess_lines(outline, LINES_PRINTING);
    return guess.only_announces && is_for_each_atom(&barriers) ? barriers : guess;
}

static void suggest_bond(struct outline *outline, struct error *error)
{
    const struct shape *shape = &outline->solution->shape;
    /* One that waits is the solution itself, under the name of the release. */
    const struct function *release = find(outline, "releaseHydrogen");
    if (*shape->parts[SHAPE_BOND])
        text_append(error->text, sizeof error->text, " --bond %s", shape->parts[SHAPE_BOND]);
    if (*shape->parts[SHAPE_BOND_ALL])
        text_append(error->text, sizeof error->text, " --bond-all %s",
                    shape->parts[SHAPE_BOND_ALL]);
    if (*shape->parts[SHAPE_BOND] || *shape->parts[SHAPE_BOND_ALL] ||
        (strstr(outline->solution->text, "releaseHydrogen") && !(release && release->first_wait) &&
         !outline->solution->entries.atom[0].address))
        return;
    const struct bond_guess guess = guess_bond(outline);
    const bool each = is_for_each_atom(&guess) || !*guess.places;
    text_append(error->text, sizeof error->text, " --bond%s %s", each ? "" : "-all",
                *guess.places ? guess.places : "FUNCTION-OR-LINE");
}

static void suggest_command(struct outline *outline, struct function *const atoms[ROLES],
                            struct error *error)
{
    const struct solution *solution = outline->solution;
    char *path = text_for_shell(solution->path);
    text_append(error->text, sizeof error->text, ". This will probably work: h2oviz verify %s",
                path);
    free(path);
    for (int role = 0; role < ROLES; role++) {
        reach(outline, atoms[role], 1U << role);
        atoms[role]->is_atom = true;
        if (strcmp(atoms[role]->symbol.name,
                   shape_function(&(struct shape){ 0 }, (enum shape_part)role)) != 0)
            text_append(error->text, sizeof error->text, " %s %s", shape_options[role],
                        atoms[role]->symbol.name);
    }
    const char *set_up = solution->shape.parts[SHAPE_SETUP];
    const bool needs_set_up = !find(outline, "h2oCreate") && !atoms[HYDROGEN]->address_taken;
    for (struct function *at = outline->functions; at < outline->functions + outline->count; at++)
        if (at->address_taken && !at->reached_by)
            reach(outline, at, BY_HELPER);
        else if (needs_set_up && !*set_up && !at->reached_by &&
                 source_line_matching(at->symbol.name, "[iI]nit|[sS]et_?[uU]p|[cC]reate|new"))
            set_up = at->symbol.name;
    if (*set_up)
        text_append(error->text, sizeof error->text, " --setup %s", set_up);
    suggest_bond(outline, error);
}

/* The function that every thread runs, unless it only chooses between two that could be atoms. */
static const struct function *find_shared_body(const struct outline *outline,
                                               struct function *const atoms[ROLES])
{
    if (atoms[HYDROGEN] && atoms[OXYGEN] && atoms[HYDROGEN] != atoms[OXYGEN] &&
        (atoms[HYDROGEN]->last_call || atoms[OXYGEN]->last_call || atoms[HYDROGEN]->address_taken))
        return NULL;
    const struct function *body = NULL;
    int count = 0;
    for (const struct function *at = outline->functions; at < outline->functions + outline->count;
         at++)
        if (at->address_taken && at->last_call)
            body = at, count++;
    return count == 1 && !says(body->symbol.name, "hydrogen|oxygen") ? body : NULL;
}

bool suggest_options(const struct solution *solution, struct error *error)
{
    struct outline *outline = memory_new(1, sizeof *outline);
    outline->solution = solution;
    read_outline(outline);
    find_loggers(outline);
    find_last_calls(outline);
    struct function *const atoms[ROLES] = { guess_atom(outline, HYDROGEN),
                                            guess_atom(outline, OXYGEN) };
    const struct function *body = find_shared_body(outline, atoms);
    if (outline->forks)
        text_append(
            error->text, sizeof error->text,
            ". It makes processes, which cannot be searched. Judge what it prints: " LOG_COMMAND);
    else if (body)
        text_append(error->text, sizeof error->text,
                    ". Every atom runs %s(), but a search needs a function for each kind. Add "
                    "hydrogen() and oxygen() that call it, and have main() start those instead",
                    body->symbol.name);
    else if (atoms[HYDROGEN] && atoms[OXYGEN] && atoms[HYDROGEN] != atoms[OXYGEN])
        suggest_command(outline, atoms, error);
    else
        text_append(error->text, sizeof error->text,
                    ". Name its own with --hydrogen, --oxygen and --bond");
    free(outline);
    return false;
}

void suggest_log(const char *path, const char *text, struct error *error)
{
    if (strstr(error->text, LOG_COMMAND) || strstr(error->text, "h2oviz verify"))
        return;
    if (source_line_matching(text, "\\b(v?fork|shm_open|(shm|sem|msg)get|shmat|semop) *\\("))
        text_append(error->text, sizeof error->text,
                    ". Processes and what they share cannot be searched, but a log can be "
                    "judged: " LOG_COMMAND);
    else if (!solution_is_file(path) && !source_other_language(text))
        text_append(error->text, sizeof error->text,
                    ". It was read as C. For another language, judge what it prints: " LOG_COMMAND);
}
