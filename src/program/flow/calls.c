/* Calls, and what each library function does with a tainted argument. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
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

/* `arguments` has a letter for each, and its last letter stands for the rest:
 *   s  must be clean                    -  may be anything
 *   i  a thread's id, to be compared    v  the result is computed from it and what it points to
 *   p  the result may point into it     c  what it points to is copied to the `w` argument
 *   w  it points to where the result is written too
 *   f  a function, which is called with each `a` argument
 *   r  a thread's result                j  points to where a thread's result goes             */
static const struct library_function {
    const char *names, *arguments;
    enum call_kind kind;
    bool returns_address; /* so the taint is on what the result points to */
} library[] = {
    { "rand random lrand48 mrand48 drand48 arc4random arc4random_uniform gettid getpid getppid "
      "sched_getcpu",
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
    { "pthread_cond_clockwait", "sss-", CALL_EFFECT, false },
    { "sleep usleep nanosleep clock_nanosleep thrd_sleep sched_yield pthread_yield thrd_yield "
      "srand srandom srand48 tzset printf fprintf dprintf vprintf vfprintf puts fputs fwrite write "
      "warn warnx syslog perror fflush fputs_unlocked pthread_detach thrd_detach "
      "pthread_setname_np "
      "__errno_location __builtin_va_start __builtin_va_end __builtin_va_copy",
      "-", CALL_QUIET, false },
    { "putchar putc fputc putchar_unlocked putc_unlocked fputc_unlocked "
      "difftime abs labs llabs div ldiv toupper tolower atoi atol atoll atof strlen strnlen strcmp "
      "strncmp strcasecmp memcmp fabs fabsf fmin fminf fmax fmaxf fmod fmodf floor floorf ceil "
      "ceilf trunc truncf round roundf lround lroundf sqrt sqrtf pow powf exp expf log logf log2 "
      "log2f log10 log10f sin sinf cos cosf tan tanf atan atanf atan2 atan2f __builtin_expect",
      "v", CALL_QUIET, false },
    { "strtol strtoll strtoul strtoull strtod", "vws", CALL_QUIET, false },
    { "strchr strrchr strstr memchr", "pv", CALL_QUIET, false },
    { "localtime gmtime ctime asctime", "v", CALL_QUIET, true },
    { "localtime_r gmtime_r ctime_r asctime_r", "vw", CALL_QUIET, true },
    { "sprintf snprintf vsprintf vsnprintf strftime", "wv", CALL_QUIET, false },
    { "strcpy strcat", "wv", CALL_EFFECT, true },
    { "strncpy strncat memset __builtin_memset", "wvs", CALL_EFFECT, true },
    { "memcpy memmove __builtin_memcpy __builtin_memmove", "wcs", CALL_EFFECT, true },
    { "strdup", "v", CALL_EFFECT, true },
    { "realloc", "ps", CALL_EFFECT, true },
};

static struct library_function look_up(const char *name)
{
    for (size_t i = 0; i < ARRAY_LEN(library); i++)
        if (text_has_word(library[i].names, name, strlen(name)))
            return library[i];
    const bool atomic = text_starts_with(name, "__atomic_") || text_starts_with(name, "__sync_") ||
                        text_starts_with(name, "__c11_atomic_");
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
    const struct c_symbol *callee = parser_symbol(parser, &parser->lexemes.items[parser->at - 2]);
    const struct c_type type = callee ? callee->type : (struct c_type){ 0 };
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
    return (struct operand){ taint_child(graph, function, CHILD_RESULT), .real = type.real };
}

/* Each argument after the first is a value for the object, or points to one. */
static struct operand parse_atomic(struct parser *parser, const char *name)
{
    struct taint_graph *graph = &parser->graph;
    node_id object = CONSTANT;
    for (; parser_until(parser, ")"); parser_accept(parser, ",")) {
        const node_id argument = parse_assignment(parser).node;
        const node_id target = taint_child(graph, argument, CHILD_TARGET);
        if (!object) {
            parser_sink(parser, argument);
            object = target;
        } else if (argument) {
            taint_assign(graph, argument, object);
            taint_assign(graph, target, object);
            taint_edge(graph, object, target, EDGE_COPY);
        }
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
    bool returns_address;
};

static void pass_argument(struct parser *parser, struct library_call *call, char use,
                          node_id argument)
{
    struct taint_graph *graph = &parser->graph;
    const node_id target = taint_child(graph, argument, CHILD_TARGET);
    if (strchr("scpfj", use))
        parser_sink(parser, argument);
    if (use == 'v' || use == 'p') {
        taint_edge(graph, argument, call->value, EDGE_COMPUTE);
        taint_edge(graph, target, call->value, EDGE_COMPUTE);
    }
    if (use == 'p' || (use == 'w' && call->returns_address))
        taint_share(graph, argument, call->result);
    if (use == 'i') {
        taint_edge(graph, argument, parser->compared, EDGE_COPY);
        taint_edge(graph, argument, call->value, EDGE_EQUALITY);
    } else if (use == 'w') {
        call->written = target;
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

struct operand parse_library_call(struct parser *parser, uint32_t name)
{
    struct taint_graph *graph = &parser->graph;
    const struct lexeme *word = &parser->lexemes.items[name];
    const struct library_function function = look_up(word->text);
    const enum call_kind kind = function.kind;
    if (kind == CALL_ATOMIC)
        return parse_atomic(parser, word->text);

    struct library_call call = { .returns_address = function.returns_address };
    call.value = taint_node(graph);
    call.result = taint_node(graph);
    call.callback_argument = taint_node(graph);
    bool starts_atom = false; /* which is no effect: a search chooses the arrivals */
    for (const char *use = function.arguments; parser_until(parser, ")"); use += use[1] != '\0') {
        const char *first = parser_peek(parser, parser_sees(parser, "&"))->text;
        starts_atom |= *use == 'f' && (strcmp(first, parser->request->atoms[0]) == 0 ||
                                       strcmp(first, parser->request->atoms[1]) == 0);
        pass_argument(parser, &call, *use, parse_assignment(parser).node);
        parser_accept(parser, ",");
    }
    if (call.callback)
        call_back(parser, &call, kind);
    if (text_starts_with(word->text, "vs"))
        taint_edge(graph, parser->variadic, call.value, EDGE_COMPUTE);
    if (kind == CALL_DRAW || kind == CALL_CLOCK)
        graph->nodes[call.value].taint.opaque = name;
    else if (kind == CALL_SELF || kind == CALL_CREATE)
        graph->nodes[call.value].taint = (struct taint){ 0, name, kind == CALL_SELF ? name : 0 };
    parser->effects.draws += kind == CALL_DRAW;
    parser->effects.other_calls += kind == CALL_CLOCK;

    taint_edge(graph, call.value, call.written, EDGE_COPY);
    if (!starts_atom) /* whose id is never used */
        taint_edge(graph, parser_control(parser), call.written, EDGE_COPY);
    if (kind == CALL_EFFECT || (kind == CALL_CREATE && !starts_atom))
        parser_effect(parser, CONSTANT);
    if (function.returns_address)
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
    for (int32_t n = 0; n < MOST_PARAMETERS; n++)
        parser_sink(parser, taint_child(graph, function, CHILD_PARAMETER - n));
    return function;
}
