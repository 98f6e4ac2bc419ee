/* Calls, and what each library function does with a tainted argument. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "program/flow/allocators.h"
#include "program/flow/parser.h"

enum call_kind {
    CALL_EFFECT, /* others can see it */
    CALL_QUIET,  /* a sleep, output, or a function of its arguments */
    CALL_DRAW,   /* gives a random number, or a number that the system chose */
    CALL_CLOCK,
    CALL_SELF,
    CALL_CREATE,
    CALL_ATOMIC,
};

#define PRINTERS "printf fprintf dprintf vprintf vfprintf vdprintf puts"

/* They return the length of their text. */
#define MEASURERS                                                                                  \
    PRINTERS " write fwrite sprintf snprintf vsprintf vsnprintf asprintf vasprintf strftime"

/* Nothing but their text limits what they write. */
#define UNBOUNDED "sprintf vsprintf strcpy strcat strncat"

/* `arguments` has a letter for each, and its last letter stands for the rest:
 *   s  must be clean                    -  may be anything
 *   i  a thread's id, to be compared    v  the result is computed from it and what it points to
 *   p  the result may point into it     c  what it points to is copied to the `w` argument
 *   w  it points to where the result is written too
 *   n  it points to where a pointer to a new block with the result is written
 *   t  it points to a pointer that is as `p`
 *   z  a size in bytes or items, from which the result is computed
 *   d  a block that is freed
 *   m  what it points to moves to where the result points
 *   f  a function, which is called with each `a` argument
 *   r  a thread's result                j  points to where a thread's result goes             */
static const struct library_function {
    const char *names, *arguments;
    enum call_kind kind;
    bool returns_address; /* so the taint is on what the result points to */
} library[] = {
    { "rand random lrand48 mrand48 drand48 arc4random arc4random_uniform gettid getpid getppid "
      "sched_getcpu sysconf get_nprocs",
      "-", CALL_DRAW, false },
    { "syscall", "s", CALL_DRAW, false },
    { "rand_r erand48", "w", CALL_DRAW, false },
    { "time clock", "w", CALL_CLOCK, false },
    { "clock_gettime", "-w", CALL_CLOCK, true },
    { "gettimeofday timespec_get", "w-", CALL_CLOCK, true },
    { "pthread_self thrd_current", "-", CALL_SELF, false },
    { "pthread_create", "wsfa", CALL_CREATE, false },
    { "thrd_create", "wfa", CALL_CREATE, false },
    { "pthread_equal thrd_equal", "i", CALL_QUIET, false },
    { "pthread_join thrd_join", "ij", CALL_EFFECT, false },
    { "pthread_exit thrd_exit", "r", CALL_EFFECT, false },
    { "_pthread_cleanup_push", "sfa", CALL_EFFECT, false },
    { "qsort", "assf", CALL_EFFECT, false },
    { "bsearch", "aassf", CALL_EFFECT, false },
    { "sem_timedwait pthread_mutex_timedlock mtx_timedlock pthread_rwlock_timedrdlock "
      "pthread_rwlock_timedwrlock",
      "s-", CALL_EFFECT, false },
    { "pthread_cond_timedwait cnd_timedwait sem_clockwait pthread_mutex_clocklock "
      "pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock",
      "ss-", CALL_EFFECT, false },
    { "pthread_getname_np", "-ws", CALL_DRAW, true },
    { "prctl", "s-", CALL_QUIET, false },
    { "select", "ssss-", CALL_QUIET, false },
    { "poll", "ss-", CALL_QUIET, false },
    { "error", "s-", CALL_EFFECT, false },
    { "pthread_setaffinity_np pthread_setschedparam sched_setaffinity pthread_attr_setaffinity_np",
      "-", CALL_QUIET, false },
    { "pthread_cond_clockwait", "sss-", CALL_EFFECT, false },
    { "sleep usleep nanosleep clock_nanosleep thrd_sleep sched_yield pthread_yield thrd_yield "
      "srand srandom srand48 tzset fputs "
      "warn warnx syslog perror fflush fputs_unlocked pthread_detach thrd_detach "
      "pthread_setname_np vsyslog "
      "__errno_location __builtin_va_start __builtin_va_end __builtin_va_copy",
      "-", CALL_QUIET, false },
    { PRINTERS, "v", CALL_QUIET, false },
    { "write", "--z", CALL_QUIET, false },
    { "fwrite", "-zz-", CALL_QUIET, false },
    { "putchar putc fputc putchar_unlocked putc_unlocked fputc_unlocked "
      "difftime abs labs llabs div ldiv toupper tolower atoi atol atoll atof strlen strnlen strcmp "
      "strncmp strcasecmp memcmp fabs fabsf fmin fminf fmax fmaxf fmod fmodf floor floorf ceil "
      "ceilf trunc truncf round roundf lround lroundf sqrt sqrtf pow powf exp expf log logf log2 "
      "log2f log10 log10f sin sinf cos cosf tan tanf atan atanf atan2 atan2f __builtin_expect "
      "llround llroundf rint rintf lrint lrintf exp2 exp2f ffs ffsl ffsll strspn strcspn "
      "strncasecmp",
      "v", CALL_QUIET, false },
    { "strtol strtoll strtoul strtoull strtod", "vws", CALL_QUIET, false },
    { "strchr strrchr strstr strpbrk memchr basename", "pv", CALL_QUIET, false },
    { "strtok strtok_r", "pv", CALL_EFFECT, false },
    { "strsep", "tv", CALL_EFFECT, false },
    { "sscanf", "vvs", CALL_EFFECT, false },
    { "asprintf vasprintf", "nv", CALL_EFFECT, false },
    { "localtime gmtime ctime asctime", "v", CALL_QUIET, true },
    { "localtime_r gmtime_r ctime_r asctime_r", "vw", CALL_QUIET, true },
    { "sprintf vsprintf", "wv", CALL_QUIET, false },
    { "snprintf vsnprintf strftime", "wzv", CALL_QUIET, false },
    { "strcpy strcat", "wv", CALL_EFFECT, true },
    { "strncpy strncat memset __builtin_memset", "wvs", CALL_EFFECT, true },
    { "memcpy memmove __builtin_memcpy __builtin_memmove", "wcs", CALL_EFFECT, true },
    { "strdup", "v", CALL_EFFECT, true },
    { "strndup", "vs", CALL_EFFECT, true },
    { "free", "d", CALL_EFFECT, false },
    { "realloc", "ms", CALL_EFFECT, true },
};

static struct library_function look_up(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(library); i++)
        if (text_has_word(library[i].names, name, strlen(name)))
            return library[i];
    const bool atomic = text_starts_with(name, "__atomic_") || text_starts_with(name, "__sync_") ||
                        text_starts_with(name, "__c11_atomic_") ||
                        strcmp(name, "__tsan_atomic_compare") == 0; /* see loader/unit.c */
    return (struct library_function){ name, "s", atomic ? CALL_ATOMIC : CALL_EFFECT, false };
}

bool flow_is_source(const char *function)
{
    const enum call_kind kind = look_up(function).kind;
    return kind >= CALL_DRAW && kind <= CALL_CREATE;
}

struct operand parse_call(struct parser *parser, node_id function)
{
    struct taint_graph *graph = &parser->graph;
    const struct lexeme *word = &parser->lexemes.items[parser->at - 2];
    const struct c_symbol *callee = parser_symbol(parser, word);
    const struct c_type type = callee ? callee->type : (struct c_type){ 0 };
    const bool allocates = type.shape.base == BASE_VOID && shape_within(type.shape).levels &&
                           !lexeme_is(word - 1, ". ->") &&
                           allocators_include(&parser->lexemes, word->text);
    parser_sink(parser, function);
    for (int32_t n = 0; parser_until(parser, ")"); n++, parser_accept(parser, ",")) {
        const node_id argument = parse_assignment(parser).node;
        taint_assign(graph, argument, taint_child(graph, function, CHILD_PARAMETER - n));
    }
    taint_edge(graph, parser_control(parser), taint_child(graph, function, CHILD_CONTROL),
               EDGE_COPY);
    parser->effects.other_calls++;
    /* A pointer may be to a release or to a library function. */
    if (!callee || callee->kind != SYMBOL_FUNCTION)
        parser_effect(parser, CONSTANT);
    else if (allocates)
        return (struct operand){ .node = taint_node(graph) };
    return (struct operand){ taint_child(graph, function, CHILD_RESULT), .real = type.real };
}

/* Whether the argument at this index points to a value for the object, and is not itself one. */
static bool is_indirect(const char *name, int index)
{
    if (strcmp(name, "__atomic_compare_exchange") == 0 || strcmp(name, "__atomic_exchange") == 0)
        return index <= 2;
    return index == 1 && (text_has_word("__atomic_load __atomic_store", name, strlen(name)) ||
                          (strstr(name, "compare") && !text_starts_with(name, "__sync_")));
}

static struct operand parse_atomic(struct parser *parser, const char *name)
{
    struct taint_graph *graph = &parser->graph;
    node_id object = CONSTANT;
    for (int n = 0; parser_until(parser, ")"); n++, parser_accept(parser, ",")) {
        const node_id argument = parse_assignment(parser).node;
        if (n > 0 && !is_indirect(name, n)) {
            taint_assign(graph, argument, object);
            continue;
        }
        const node_id target = taint_child(graph, argument, CHILD_TARGET);
        parser_sink(parser, argument);
        taint_edge(graph, argument, parser->lent, EDGE_COPY);
        taint_assign(graph, target, object);
        taint_edge(graph, object, target, EDGE_COPY);
        object = n ? object : target;
    }
    parser_effect(parser, CONSTANT);
    if (strstr(name, "fetch"))
        taint_edge(graph, object, object, EDGE_COMPUTE);
    if (!strstr(name, "compare"))
        return (struct operand){ .node = object };
    taint_edge(graph, object, parser->compared, EDGE_COPY);
    parser_sink(parser, taint_join(graph, object, CONSTANT, EDGE_EQUALITY));
    return (struct operand){ .node = strstr(name, "_val_") ? object : CONSTANT };
}

/* The nodes that a library call's arguments flow to and from. */
struct library_call {
    node_id value; /* what it computes */
    node_id result, written, callback, callback_argument;
    bool returns_address, starts_thread;
};

static void pass_argument(struct parser *parser, struct library_call *call, char use,
                          node_id argument)
{
    struct taint_graph *graph = &parser->graph;
    const node_id target = taint_child(graph, argument, CHILD_TARGET);
    if (use == 'f' && call->starts_thread)
        parser_sink_start(parser, argument);
    else if (strchr("scpfjntmd", use))
        parser_sink(parser, argument);
    if (strchr("swtnfja", use))
        taint_edge(graph, argument, parser->lent, EDGE_COPY);
    if (strchr("dm", use) && !parser->in_main)
        taint_edge(graph, argument, parser->freed, EDGE_COPY);
    if (use == 't')
        pass_argument(parser, call, 'p', target);
    if (use == 'n')
        call->written = taint_child(graph, target, CHILD_TARGET);
    if (use == 'v' || use == 'p') {
        taint_edge(graph, argument, call->value, EDGE_COMPUTE);
        taint_edge(graph, target, call->value, EDGE_COMPUTE);
    }
    if (use == 'z') {
        taint_edge(graph, argument, call->value, EDGE_COMPUTE);
        taint_edge(graph, argument, parser->sizes, EDGE_COMPUTE);
    }
    if (use == 'p' || use == 'm' || (use == 'w' && call->returns_address))
        taint_share(graph, argument, call->result);
    if (use == 'i') {
        taint_edge(graph, argument, parser->compared, EDGE_COPY);
        taint_edge(graph, argument, call->value, EDGE_EQUALITY);
    } else if (use == 'w') {
        call->written = target;
        taint_edge(graph, argument, parser->sizes, EDGE_COMPUTE);
    } else if (use == 'c') {
        taint_assign(graph, target, call->written);
    } else if (use == 'f') {
        call->callback = argument;
    } else if (use == 'a') {
        taint_assign(graph, argument, call->callback_argument);
    } else if (use == 'r') {
        taint_assign(graph, argument, parser->thread_results);
    } else if (use == 'j') {
        taint_assign(graph, parser->thread_results, target);
    }
}

static void call_back(struct parser *parser, const struct library_call *call, enum call_kind kind)
{
    struct taint_graph *graph = &parser->graph;
    for (int32_t n = 0; n < 2; n++)
        taint_assign(graph, call->callback_argument,
                     taint_child(graph, call->callback, CHILD_PARAMETER - n));
    const node_id result = taint_child(graph, call->callback, CHILD_RESULT);
    if (kind == CALL_CREATE) {
        taint_assign(graph, result, parser->thread_results);
    } else {
        parser_sink(parser, result);
        taint_share(graph, call->callback_argument, call->result);
    }
}

static const struct library_function last_call = { "", "-", CALL_QUIET, false };

struct operand parse_library_call(struct parser *parser, uint32_t name)
{
    struct taint_graph *graph = &parser->graph;
    const struct lexeme *word = &parser->lexemes.items[name];
    /* main() is run only until it joins or ends an atom, so it does not matter which that is. */
    const bool ends_main =
        parser->in_main && lexeme_is(word, "pthread_join thrd_join pthread_cancel pthread_kill");
    const struct library_function function = ends_main ? last_call : look_up(word->text);
    const enum call_kind kind = function.kind;
    if (kind == CALL_ATOMIC)
        return parse_atomic(parser, word->text);

    struct library_call call = { .returns_address = function.returns_address,
                                 .starts_thread = kind == CALL_CREATE };
    call.value = taint_node(graph);
    call.result = taint_node(graph);
    call.callback_argument = taint_node(graph);
    bool starts_atom = false; /* which is no effect: a search chooses the arrivals */
    for (const char *use = function.arguments; parser_until(parser, ")"); use += use[1] != '\0') {
        starts_atom |=
            *use == 'f' && parser_is_atom(parser, parser_peek(parser, parser_sees(parser, "&")));
        pass_argument(parser, &call, *use, parse_assignment(parser).node);
        parser_accept(parser, ",");
    }
    if (call.callback)
        call_back(parser, &call, kind);
    if (*word->text == 'v' && strstr(word->text, "printf"))
        taint_edge(graph, parser->variadic, call.value, EDGE_COMPUTE);
    if (lexeme_is(word, UNBOUNDED))
        taint_edge(graph, call.value, parser->sizes, EDGE_COMPUTE);
    if (kind == CALL_DRAW || kind == CALL_CLOCK)
        graph->nodes[call.value].taint.opaque = name;
    else if (kind == CALL_SELF || kind == CALL_CREATE)
        graph->nodes[call.value].taint =
            (struct taint){ .id = name, .self = kind == CALL_SELF ? name : 0 };
    parser->effects.starts += starts_atom;
    parser->effects.draws += kind == CALL_DRAW;
    parser->effects.other_calls += kind == CALL_CLOCK;

    taint_edge(graph, call.value, call.written, EDGE_COPY);
    if (!starts_atom) /* whose id is never used */
        taint_edge(graph, parser_control(parser), call.written, EDGE_COPY);
    if (kind == CALL_EFFECT || (kind == CALL_CREATE && !starts_atom))
        parser_effect(parser, CONSTANT);
    if (lexeme_is(word, MEASURERS))
        taint_edge(graph, call.value, call.result, EDGE_MEASURE);
    else if (function.returns_address)
        taint_edge(graph, call.value, taint_child(graph, call.result, CHILD_TARGET), EDGE_COPY);
    else if (kind == CALL_EFFECT)
        parser_sink(parser, call.value);
    else if (kind != CALL_CREATE)
        taint_edge(graph, call.value, call.result, EDGE_COPY);
    const struct c_symbol *declared = parser_symbol(parser, word);
    return (struct operand){ call.result, .real = declared && declared->type.real };
}

/* Its calls cannot be told from others, so it may be given nothing tainted, and be no source. */
node_id parse_library_address(struct parser *parser, uint32_t name)
{
    enum { MOST_PARAMETERS = 4 };
    struct taint_graph *graph = &parser->graph;
    const node_id function = taint_node(graph);
    if (flow_is_source(parser->lexemes.items[name].text))
        graph->nodes[function].taint.opaque = name;
    for (int32_t n = 0; n < MOST_PARAMETERS; n++) {
        const node_id parameter = taint_child(graph, function, CHILD_PARAMETER - n);
        parser_sink(parser, parameter);
        taint_edge(graph, parameter, parser->lent, EDGE_COPY);
    }
    return function;
}
