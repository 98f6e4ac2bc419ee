#include "program/loader/cpp_driver.h"

#include <stdlib.h>

#include "base/memory.h"
#include "program/loader/cpp_names.h"
#include "program/loader/cpp_outline.h"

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

/* Each is a list of words, with spaces between them. */
enum list {
    TYPES,   /* the class and its aliases */
    OBJECTS, /* variables that hold it or point to it */
    MEMBERS, /* its own and its bases' */
    FIELDS,  /* of other classes */
    READERS, /* methods that change nothing */
    GLOBALS, /* variables that it can reach */
    LISTS
};

/* What a stretch of the file's own driver does. A change is the word that makes it, or 0. */
struct run {
    int change;      /* the first that atoms could see */
    int late_change; /* the first after a join, which counts only if more atoms are started */
    bool makes_object, starts_atoms, has_joined;
};

struct marks {
    bool is_own, is_used; /* it is part of the class; the class can reach it */
    bool is_visited;
    struct run run;
};

struct driver {
    struct cpp_names names;
    const char *const *roots;
    char *lists[LISTS];
    size_t list_size;
    struct marks *marks; /* by item */
    bool has_free_set_up;
};

static bool at_is(const struct driver *driver, int at, const char *choices)
{
    return word_is(&driver->names, at, choices);
}

static bool is_in(const struct driver *driver, int at, enum list list)
{
    return at_is(driver, at, driver->lists[list]);
}

static void add(struct driver *driver, enum list list, int at)
{
    const struct token token = driver->names.words[at].token;
    if (!is_in(driver, at, list))
        text_append(driver->lists[list], driver->list_size, "%s%.*s",
                    *driver->lists[list] ? " " : "", (int)token.length, token.text);
}

static bool spans(const struct driver *driver, int start, int end, const char *choices)
{
    while (start < end && !at_is(driver, start, choices))
        start++;
    return start < end;
}

/* The word at which the item declares that name at the top level, or makes it a class; or 0. */
static int declaration_in(const struct cpp_names *names, struct cpp_item item, struct token name)
{
    if (item.owner && is_same(names->words[item.owner].token, name))
        return item.owner;
    for (int at = item.start; at < item.end; at = word_after(names, at))
        if (names->words[at].use == NAME_DECLARED && is_same(names->words[at].token, name) &&
            !word_is(names, at - 1, "::"))
            return at;
    return 0;
}

static void note_class(struct driver *driver, struct token name)
{
    const struct cpp_names *names = &driver->names;
    for (int i = 0; i < names->item_count; i++) {
        const struct cpp_item item = names->items[i];
        if (driver->marks[i].is_own || !item.owner ||
            !is_same(names->words[item.owner].token, name))
            continue;
        driver->marks[i].is_own = true;
        for (int at = item.owner + 1;
             item.kind == ITEM_CLASS && !at_is(driver, at, "{") && at < item.end; at++)
            note_class(driver, names->words[at].token);
        for (int at = item.start; at < item.end; at++)
            if (names->words[at].use == NAME_DECLARED && !is_in(driver, at, TYPES))
                add(driver, MEMBERS, at);
    }
}

static void note_fields(struct driver *driver, struct cpp_item item)
{
    for (int at = item.start; at < item.end && item.kind == ITEM_CLASS; at++)
        if (driver->names.words[at].use == NAME_DECLARED && !at_is(driver, at + 1, "("))
            add(driver, FIELDS, at);
}

static void note_use(struct driver *driver, int index)
{
    const struct cpp_names *names = &driver->names;
    if (driver->marks[index].is_used)
        return;
    driver->marks[index].is_used = true;
    for (int at = names->items[index].start; at < names->items[index].end; at++) {
        if (names->words[at].use != NAME_OTHER ||
            (driver->marks[index].is_own && is_in(driver, at, MEMBERS) &&
             !at_is(driver, at - 1, "::")))
            continue;
        for (int i = 0; i < names->item_count; i++) {
            const struct cpp_item item = names->items[i];
            const int declared = declaration_in(names, item, names->words[at].token);
            if (!declared)
                continue;
            const bool is_variable = declared != item.owner && item.kind != ITEM_FUNCTION;
            const bool is_function = at_is(driver, declared + 1, "(") && at_is(driver, at + 1, "(");
            if (is_variable && !is_function)
                add(driver, GLOBALS, at);
            note_use(driver, i);
        }
    }
}

/* The name that is declared with the type at this word, or 0. */
static int variable_of(const struct driver *driver, int type)
{
    int at = type + 1;
    while (at_is(driver, at, "> * & const"))
        at++;
    return driver->names.words[at].use != NAME_NONE ? at : 0;
}

/* Whether the function that is defined at this name returns a value, and at most takes a lock. */
static bool is_getter(const struct cpp_names *names, int name)
{
    const int body = word_after(names, name + 1);
    bool returns = false;
    if (word_is(names, name - 1, "& *") || !word_is(names, body, "{"))
        return false;
    for (int at = body; at < names->words[body].partner; at++) {
        const bool calls = word_is(names, at + 1, "( {") && names->words[at].use != NAME_NONE &&
                           !word_is(names, at, "load size") &&
                           !word_is(names, at - 1, "lock_guard unique_lock scoped_lock") &&
                           !word_is(names, at - 2, "mutex");
        if (calls || word_is(names, at, "=") || word_begins(names, at, "++") ||
            word_begins(names, at, "--"))
            return false;
        returns |= word_is(names, at, "return");
    }
    return returns;
}

static void note_names(struct driver *driver)
{
    const struct cpp_names *names = &driver->names;
    for (int at = names->first; at < names->end; at++) {
        if (names->words[at].use == NAME_DECLARED && at_is(driver, at + 1, "(") &&
            (at_is(driver, word_after(names, at + 1), "const") || is_getter(names, at)))
            add(driver, READERS, at);
        if (!is_in(driver, at, TYPES))
            continue;
        int start = at;
        while (start > names->first && !at_is(driver, start - 1, "; { } ("))
            start--;
        if (at_is(driver, start, "using") && at_is(driver, start + 2, "="))
            add(driver, TYPES, start + 1);
        else if (variable_of(driver, at))
            add(driver, at_is(driver, start, "typedef") ? TYPES : OBJECTS, variable_of(driver, at));
        else if (at_is(driver, start, "auto"))
            add(driver, OBJECTS, start + 1 + at_is(driver, start + 1, "* &"));
    }
}

/* Whether the bracket holds more than an object that is made in some other place. */
static bool holds_arguments(const struct driver *driver, int bracket)
{
    const int end = driver->names.words[bracket].partner;
    return at_is(driver, bracket, "( {") && end > bracket + 1 &&
           !spans(driver, bracket, end, driver->lists[TYPES]);
}

static bool is_initialized(const struct driver *driver, int variable)
{
    int at = variable + 1;
    while (at_is(driver, at, "["))
        at = word_after(&driver->names, at);
    if (!at_is(driver, at, "="))
        return holds_arguments(driver, at);
    int end = at;
    while (end < driver->names.end && !at_is(driver, end, "; , )"))
        end = word_after(&driver->names, end);
    return at_is(driver, at + 1, "{") ? holds_arguments(driver, at + 1)
                                      : !spans(driver, at, end, driver->lists[TYPES]);
}

/* At a mention of the class: whether an object of it is made with arguments. */
static bool constructs(const struct driver *driver, int type, const struct cpp_item *item)
{
    if (holds_arguments(driver, type + 1) ||
        (at_is(driver, type - 2, "make_unique make_shared make_optional") &&
         holds_arguments(driver, type + 2)))
        return true;
    if (at_is(driver, type + 1, "["))
        return holds_arguments(driver, word_after(&driver->names, type + 1));
    int variable = variable_of(driver, type);
    if (!variable || spans(driver, type, variable, "* &") ||
        at_is(driver, type - 2, "unique_ptr shared_ptr weak_ptr") ||
        (item->kind == ITEM_FUNCTION && driver->names.words[variable].use == NAME_DECLARED))
        return false;
    const bool is_parameter = at_is(driver, word_enclosing(&driver->names, variable), "(");
    for (int at = variable; at < item->end && !is_parameter && !at_is(driver, at, ";");
         at = word_after(&driver->names, at))
        if ((at == variable || at_is(driver, at - 1, ",")) && is_initialized(driver, at))
            return true;
    /* As a member, in a constructor's list. */
    for (int at = item->start; at < item->end && item->kind == ITEM_CLASS; at++)
        if (is_same(driver->names.words[at].token, driver->names.words[variable].token) &&
            at_is(driver, at - 1, ": ,") && holds_arguments(driver, at + 1))
            return true;
    return false;
}

static bool derives(const struct driver *driver, int type, const struct cpp_item *item)
{
    return item->kind == ITEM_CLASS && type > item->owner && !spans(driver, item->start, type, "{");
}

/* The first word outside the class that makes an object other than the default one; or 0. */
static int find_construction(const struct driver *driver)
{
    for (int i = 0; i < driver->names.item_count; i++) {
        const struct cpp_item *item = &driver->names.items[i];
        for (int at = item->start; at < item->end && !driver->marks[i].is_own; at++) {
            const bool is_result = item->kind == ITEM_FUNCTION && at_is(driver, at + 1, "{");
            if (is_in(driver, at, TYPES) && !(is_result && !word_enclosing(&driver->names, at)) &&
                (derives(driver, at, item) || constructs(driver, at, item)))
                return at;
            if (is_in(driver, at, OBJECTS) && at_is(driver, at + 2, "emplace emplace_back") &&
                holds_arguments(driver, at + 3))
                return at;
        }
    }
    return 0;
}

/* The last word of what the member at `at` is selected from; or 0. */
static int receiver_of(const struct driver *driver, int at)
{
    if (at_is(driver, at - 1, ". ::"))
        return at - 2;
    return driver->names.words[at].use == NAME_SELECTED ? at - 3 : 0;
}

static bool is_solutions(const struct driver *driver, int at)
{
    const struct cpp_word *word = &driver->names.words[at];
    const int receiver = receiver_of(driver, at);
    if (word->use == NAME_OTHER && is_in(driver, receiver, TYPES))
        return true;
    if (word->use != NAME_SELECTED)
        return word->use == NAME_OTHER && !driver->has_free_set_up && is_in(driver, at, GLOBALS);
    if (is_in(driver, at, MEMBERS) && !is_in(driver, at, FIELDS))
        return is_in(driver, receiver, OBJECTS) ||
               !at_is(driver, at, LIBRARY_MEMBERS " " HARMLESS_METHODS);
    /* The class may be declared in a header. */
    return is_in(driver, receiver, OBJECTS) &&
           !at_is(driver, at,
                  LIBRARY_MEMBERS " " HARMLESS_METHODS " reset emplace resize back front at");
}

/* The first word of the chain of selections that `at` is in. */
static int chain_start(const struct driver *driver, int at)
{
    while (receiver_of(driver, at) >= driver->names.first) {
        at = receiver_of(driver, at);
        while (at_is(driver, at, "] )") && driver->names.words[at].partner < at)
            at = driver->names.words[at].partner - 1;
    }
    return at;
}

static int past_comma(const struct driver *driver, int at)
{
    while (at < driver->names.end && !at_is(driver, at, ", )"))
        at = word_after(&driver->names, at);
    return at + at_is(driver, at, ",");
}

/* Whether the callee is the file's own, and could change the argument that starts at that word. */
static bool takes_reference(const struct driver *driver, int callee, int argument)
{
    const struct cpp_names *names = &driver->names;
    for (int i = 0; i < names->item_count; i++) {
        const int declared = declaration_in(names, names->items[i], names->words[callee].token);
        if (!declared || !at_is(driver, declared + 1, "("))
            continue;
        int parameter = declared + 2;
        for (int at = callee + 2; at < argument; at = word_after(names, at))
            parameter = at_is(driver, at, ",") ? past_comma(driver, parameter) : parameter;
        const int end = past_comma(driver, parameter);
        if (spans(driver, parameter, end, "& * [") && !spans(driver, parameter, end, "const"))
            return true;
    }
    return false;
}

static bool is_changed_as_argument(const struct driver *driver, int start, int end)
{
    const struct cpp_names *names = &driver->names;
    const int callee = word_enclosing(names, start) - 1;
    if (callee < 0)
        return false;
    if (at_is(driver, start - 1, "&") && !word_begins(names, start - 2, "&&"))
        return !at_is(driver, callee, HARMLESS_FUNCTIONS) &&
               !(at_is(driver, callee, "pthread_mutex_init pthread_cond_init") &&
                 at_is(driver, end + 1, "NULL nullptr 0"));
    return at_is(driver, start - 1, "( ,") && at_is(driver, end, ", )") &&
           (at_is(driver, callee, FILLING_FUNCTIONS) || takes_reference(driver, callee, start));
}

static bool is_changed(const struct driver *driver, int at)
{
    const struct cpp_names *names = &driver->names;
    int last = at, end = at + 1;
    for (;;) {
        if (at_is(driver, end, "["))
            end = word_after(names, end);
        else if (at_is(driver, end, ".") || word_begins(names, end, "->"))
            last = end + 2 - at_is(driver, end, "."), end = last + 1;
        else
            break;
    }
    if (at_is(driver, end, "("))
        return !is_in(driver, last, READERS) &&
               (last == at || !at_is(driver, last, HARMLESS_METHODS)) &&
               !(last == at && at_is(driver, at, driver->roots[2]) && at_is(driver, end + 1, ")"));
    const int start = chain_start(driver, at);
    static const char *const prefixes[] = { "++", "--", ">>" };
    for (size_t i = 0; i < ARRAY_LEN(prefixes); i++)
        if (word_begins(names, start - 2, prefixes[i]))
            return true;
    return word_begins(names, end, "++") || word_begins(names, end, "--") ||
           (at_is(driver, end, "=") && !word_begins(names, end, "==")) ||
           (at_is(driver, end, "+ - * / % | & ^") && at_is(driver, end + 1, "=")) ||
           is_changed_as_argument(driver, start, end);
}

/* Past the release that an atom is given, which is replaced by ours; else `at` itself. */
static int past_release(const struct driver *driver, int at)
{
    if (!receiver_of(driver, at) ||
        !(at_is(driver, at, driver->roots[0]) || at_is(driver, at, driver->roots[1])))
        return at;
    int end = at + 1;
    if (at_is(driver, end, "("))
        return word_after(&driver->names, end);
    while (end < driver->names.end && !at_is(driver, end, "; ) } :"))
        end = word_after(&driver->names, end);
    return end;
}

/* Past the body of the lambda whose captures end at this word; or 0. */
static int past_lambda(const struct driver *driver, int at)
{
    if (!at_is(driver, at, "]") ||
        !at_is(driver, driver->names.words[at].partner - 1, "= ( , { return"))
        return 0;
    while (at < driver->names.end && !at_is(driver, at, "{ ;"))
        at = word_after(&driver->names, at);
    return word_after(&driver->names, at);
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
static struct run visit(struct driver *driver, int index)
{
    const struct cpp_names *names = &driver->names;
    const struct cpp_item item = names->items[index];
    struct marks *marks = &driver->marks[index];
    if (marks->is_visited)
        return marks->run;
    marks->is_visited = true;
    struct run run = { 0 };
    for (int at = item.start, lambda_end = 0; at < item.end; at++) {
        lambda_end = at < lambda_end ? lambda_end : past_lambda(driver, at);
        const bool is_in_order = item.kind == ITEM_FUNCTION && at >= lambda_end;
        const int past = past_release(driver, at);
        const struct run here = {
            .change = past == at && is_solutions(driver, at) && is_changed(driver, at) ? at : 0,
            .starts_atoms = past != at,
            .makes_object = is_in(driver, at, TYPES) && !at_is(driver, at + 1, ":: & *"),
            .has_joined = at_is(driver, at, "join pthread_join"),
        };
        note(&run, here, is_in_order);
        for (int i = 0; i < names->item_count && names->words[at].use == NAME_OTHER; i++)
            if (!driver->marks[i].is_own &&
                declaration_in(names, names->items[i], names->words[at].token))
                note(&run, visit(driver, i), is_in_order && at_is(driver, at + 1, "("));
        at = past == at ? at : past - 1;
    }
    return marks->run = run;
}

static int function_named(const struct cpp_names *names, const char *name)
{
    for (int i = 0; i < names->item_count; i++)
        if (names->items[i].kind == ITEM_FUNCTION &&
            declaration_in(names, names->items[i], (struct token){ name, strlen(name) }))
            return i;
    return -1;
}

static int line_of(const char *code, struct token token)
{
    int line = 1;
    for (; code < token.text; code++)
        line += *code == '\n';
    return line;
}

#define REMEDY "Add a function `%s *h2oCreate()` that does the set-up and returns the object"

static bool judge(struct driver *driver, const char *code, const char *type, struct error *error)
{
    const int main_function = function_named(&driver->names, "main");
    if (main_function < 0)
        return true;
    const int made = find_construction(driver);
    if (made)
        return error_set(error,
                         "line %d makes its %s with arguments or as a base, but main() is not run, "
                         "so a different object would be checked. " REMEDY,
                         line_of(code, driver->names.words[made].token), type, type);
    const int at = visit(driver, main_function).change;
    if (!at)
        return true;
    const struct token name = driver->names.words[at].token;
    error_set(error,
              "line %d seems to set up %s through %.*s, but main() is not run, so a different "
              "object would be checked. " REMEDY,
              line_of(code, name), type, (int)name.length, name.text, type);
    if (at_is(driver, at + 1, "(") && at_is(driver, at + 2, ")"))
        text_append(error->text, sizeof error->text, ", or give --setup %.*s", (int)name.length,
                    name.text);
    return false;
}

bool cpp_driver_is_plain(const char *code, const char *type, const char *const *roots,
                         struct error *error)
{
    struct driver driver = { .names = cpp_names_of(code),
                             .roots = roots,
                             .list_size = strlen(code) + strlen(type) + 2 };
    driver.marks = memory_new((size_t)driver.names.item_count + 1, sizeof *driver.marks);
    for (int list = 0; list < LISTS; list++)
        driver.lists[list] = memory_new(driver.list_size, 1);
    const char *name = cpp_outline_last_name(type);
    text_append(driver.lists[TYPES], driver.list_size, "%s", name);
    driver.has_free_set_up = function_named(&driver.names, roots[2]) >= 0;
    note_class(&driver, (struct token){ name, strlen(name) });
    note_names(&driver);
    for (int i = 0; i < driver.names.item_count; i++)
        if (driver.marks[i].is_own)
            note_use(&driver, i);
        else
            note_fields(&driver, driver.names.items[i]);
    const bool plain = judge(&driver, code, type, error);
    for (int list = 0; list < LISTS; list++)
        free(driver.lists[list]);
    free(driver.marks);
    cpp_names_free(&driver.names);
    return plain;
}
