#include "program/loader/cpp_driver.h"

#include <stdlib.h>

#include "base/memory.h"
#include "program/loader/cpp_construction.h"

/* Calls that leave an object as the atoms would have found it. */
#define HARMLESS_METHODS                                                                           \
    "load size length empty count find substr compare c_str str get clear reserve lock unlock"
#define HARMLESS_FUNCTIONS                                                                         \
    "pthread_mutex_lock pthread_mutex_unlock pthread_mutex_destroy pthread_cond_destroy "          \
    "pthread_barrier_destroy sem_destroy"
#define FILLING_FUNCTIONS                                                                          \
    "ref swap fill fill_n memset memcpy strcpy getline sem_init pthread_barrier_init"

/* A class may have a member of such a name, but so do the threads and containers of any main(). */
#define LIBRARY_MEMBERS "join detach push push_back emplace_back pop wait start begin end id"

/* What a stretch of the file's own driver does. A change is the word that makes it, or 0. */
struct run {
    int change;      /* the first that atoms could see */
    int late_change; /* the first after a join, which counts only if more atoms are started */
    bool makes_object, starts_atoms, has_joined;
};

struct visit {
    bool is_begun;
    struct run run;
};

/* The last word of what the member at `at` is selected from; or 0. */
static int receiver_of(const struct cpp_class *class, int at)
{
    if (at_is(class, at - 1, ". ::"))
        return at - 2;
    return class->names.words[at].use == NAME_SELECTED ? at - 3 : 0;
}

static bool is_solutions(const struct cpp_class *class, int at)
{
    const struct cpp_word *word = &class->names.words[at];
    const int receiver = receiver_of(class, at);
    if (word->use == NAME_OTHER && is_in(class, receiver, TYPES))
        return true;
    if (word->use != NAME_SELECTED)
        return word->use == NAME_OTHER && !class->has_free_set_up && is_in(class, at, GLOBALS);
    if (is_in(class, at, MEMBERS) && !is_in(class, at, FIELDS))
        return is_in(class, receiver, OBJECTS) ||
               !at_is(class, at, LIBRARY_MEMBERS " " HARMLESS_METHODS);
    /* The class may be declared in a header. */
    return is_in(class, receiver, OBJECTS) &&
           !at_is(class, at,
                  LIBRARY_MEMBERS " " HARMLESS_METHODS " reset emplace resize back front at");
}

/* The first word of the chain of selections that `at` is in. */
static int chain_start(const struct cpp_class *class, int at)
{
    while (receiver_of(class, at) >= class->names.first) {
        at = receiver_of(class, at);
        while (at_is(class, at, "] )") && class->names.words[at].partner < at)
            at = class->names.words[at].partner - 1;
    }
    return at;
}

static int past_comma(const struct cpp_class *class, int at)
{
    while (at < class->names.end && !at_is(class, at, ", )"))
        at = word_after(&class->names, at);
    return at + at_is(class, at, ",");
}

/* Whether the callee is the file's own, and could change the argument that starts at that word. */
static bool takes_reference(const struct cpp_class *class, int callee, int argument)
{
    const struct cpp_names *names = &class->names;
    for (int i = 0; i < names->item_count; i++) {
        const int declared =
            cpp_item_declaration(names, names->items[i], names->words[callee].token);
        if (!declared || !at_is(class, declared + 1, "("))
            continue;
        int parameter = declared + 2;
        for (int at = callee + 2; at < argument; at = word_after(names, at))
            parameter = at_is(class, at, ",") ? past_comma(class, parameter) : parameter;
        const int end = past_comma(class, parameter);
        if (spans(class, parameter, end, "& * [") && !spans(class, parameter, end, "const"))
            return true;
    }
    return false;
}

static bool is_changed_as_argument(const struct cpp_class *class, int start, int end)
{
    const struct cpp_names *names = &class->names;
    const int callee = word_enclosing(names, start) - 1;
    if (callee < 0)
        return false;
    if (at_is(class, start - 1, "&") && !word_begins(names, start - 2, "&&"))
        return !at_is(class, callee, HARMLESS_FUNCTIONS) &&
               !(at_is(class, callee, "pthread_mutex_init pthread_cond_init") &&
                 at_is(class, end + 1, "NULL nullptr 0"));
    return at_is(class, start - 1, "( ,") && at_is(class, end, ", )") &&
           (at_is(class, callee, FILLING_FUNCTIONS) || takes_reference(class, callee, start));
}

static bool is_changed(const struct cpp_class *class, int at)
{
    const struct cpp_names *names = &class->names;
    int last = at, end = at + 1;
    for (;;) {
        if (at_is(class, end, "["))
            end = word_after(names, end);
        else if (at_is(class, end, ".") || word_begins(names, end, "->"))
            last = end + 2 - at_is(class, end, "."), end = last + 1;
        else
            break;
    }
    if (at_is(class, end, "("))
        return !is_in(class, last, READERS) &&
               (last == at || !at_is(class, last, HARMLESS_METHODS)) &&
               !(last == at && at_is(class, at, class->roots[2]) && at_is(class, end + 1, ")"));
    const int start = chain_start(class, at);
    static const char *const prefixes[] = { "++", "--", ">>" };
    for (size_t i = 0; i < ARRAY_LEN(prefixes); i++)
        if (word_begins(names, start - 2, prefixes[i]))
            return true;
    return word_begins(names, end, "++") || word_begins(names, end, "--") ||
           (at_is(class, end, "=") && !word_begins(names, end, "==")) ||
           (at_is(class, end, "+ - * / % | & ^") && at_is(class, end + 1, "=")) ||
           is_changed_as_argument(class, start, end);
}

/* Past the release that an atom is given, which is replaced by ours; else `at` itself. */
static int past_release(const struct cpp_class *class, int at)
{
    if (!receiver_of(class, at) ||
        !(at_is(class, at, class->roots[0]) || at_is(class, at, class->roots[1])))
        return at;
    int end = at + 1;
    if (at_is(class, end, "("))
        return word_after(&class->names, end);
    while (end < class->names.end && !at_is(class, end, "; ) } :"))
        end = word_after(&class->names, end);
    return end;
}

/* Past the body of the lambda whose captures end at this word; or 0. */
static int past_lambda(const struct cpp_class *class, int at)
{
    if (!at_is(class, at, "]") ||
        !at_is(class, class->names.words[at].partner - 1, "= ( , { return"))
        return 0;
    while (at < class->names.end && !at_is(class, at, "{ ;"))
        at = word_after(&class->names, at);
    return word_after(&class->names, at);
}

static void note(struct run *run, struct run later, bool is_in_order)
{
    if (!run->change && later.starts_atoms)
        run->change = run->late_change;
    if (!run->change && (!run->has_joined || later.starts_atoms || later.makes_object))
        run->change = later.change;
    if (!run->late_change)
        run->late_change = later.change ? later.change : later.late_change;
    run->makes_object |= later.makes_object;
    run->starts_atoms |= later.starts_atoms;
    run->has_joined &= !later.starts_atoms && !later.makes_object;
    run->has_joined |= later.has_joined && is_in_order;
}

/* Reads in the order of the text, and into what it names. A lambda or a method may run at any
 * time, so a join there shows nothing. */
static struct run visit(const struct cpp_class *class, struct visit *visits, int index)
{
    const struct cpp_names *names = &class->names;
    const struct cpp_item item = names->items[index];
    if (visits[index].is_begun)
        return visits[index].run;
    visits[index].is_begun = true;
    struct run run = { 0 };
    for (int at = item.start, lambda_end = 0; at < item.end; at++) {
        lambda_end = at < lambda_end ? lambda_end : past_lambda(class, at);
        const bool is_in_order = item.kind == ITEM_FUNCTION && at >= lambda_end;
        const int past = past_release(class, at);
        const struct run here = {
            .change = past == at && is_solutions(class, at) && is_changed(class, at) ? at : 0,
            .starts_atoms = past != at,
            .makes_object = is_in(class, at, TYPES) && !at_is(class, at + 1, ":: & *"),
            .has_joined = at_is(class, at, "join pthread_join"),
        };
        note(&run, here, is_in_order);
        for (int i = 0; i < names->item_count && names->words[at].use == NAME_OTHER; i++)
            if (!class->marks[i].is_own &&
                cpp_item_declaration(names, names->items[i], names->words[at].token))
                note(&run, visit(class, visits, i), is_in_order && at_is(class, at + 1, "("));
        at = past == at ? at : past - 1;
    }
    return visits[index].run = run;
}

static int line_of(const char *code, struct token token)
{
    int line = 1;
    for (; code < token.text; code++)
        line += *code == '\n';
    return line;
}

#define REMEDY "Add a function `%s *h2oCreate()` that does the set-up and returns the object"

static bool judge(const struct cpp_class *class, const char *code, const char *type,
                  struct error *error)
{
    const int main_function = cpp_names_function(&class->names, "main");
    if (main_function < 0)
        return true;
    const int made = cpp_construction_find(class);
    if (made)
        return error_set(error,
                         "line %d makes its %s with arguments or as a base, but main() is not run, "
                         "so a different object would be checked. " REMEDY,
                         line_of(code, class->names.words[made].token), type, type);
    struct visit *visits = memory_new((size_t) class->names.item_count, sizeof *visits);
    const int at = visit(class, visits, main_function).change;
    free(visits);
    if (!at)
        return true;
    const struct token name = class->names.words[at].token;
    error_set(error,
              "line %d seems to set up %s through %.*s, but main() is not run, so a different "
              "object would be checked. " REMEDY,
              line_of(code, name), type, (int)name.length, name.text, type);
    if (at_is(class, at + 1, "(") && at_is(class, at + 2, ")"))
        text_append(error->text, sizeof error->text, ", or give --setup %.*s", (int)name.length,
                    name.text);
    return false;
}

bool cpp_driver_is_plain(const char *code, const char *type, const char *const *roots,
                         struct error *error)
{
    struct cpp_class class = cpp_class_read(code, type, roots);
    const bool plain = judge(&class, code, type, error);
    cpp_class_free(&class);
    return plain;
}
