#include "program/loader/cpp_unit.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "base/text.h"
#include "program/loader/cpp_chance.h"
#include "program/loader/cpp_driver.h"
#include "program/loader/cpp_outline.h"
#include "program/loader/source.h"

#define WORDS(words) "\\b(" words ")\\b"

/* What the assertions in the entry points say. The second is in entry.hpp. */
#define NO_CONSTRUCTOR "the class needs a public constructor that takes no arguments"
#define OTHER_PARAMETER "an atom's function may take only its release"

/* A header is supplied only if the file seems to use it, since each takes time to compile. One with
 * `ours` is replaced by that, and "" leaves it empty. */
static const struct header {
    const char *name, *ours, *sign;
} headers[] = {
    { "string", NULL, WORDS("string|to_string|string_view|o?stringstream") },
    { "vector", NULL, WORDS("vector") },
    { "deque", NULL, WORDS("deque") },
    { "queue", NULL, "\\b(priority_)?queue *<" },
    { "stack", NULL, "\\bstack *<" },
    { "list", NULL, "\\blist *<" },
    { "array", NULL, "\\barray *<" },
    { "map", NULL, "\\b(multi)?map *<" },
    { "set", NULL, "\\b(multi)?set *<" },
    { "unordered_map", NULL, WORDS("unordered_map") },
    { "unordered_set", NULL, WORDS("unordered_set") },
    { "tuple", NULL, WORDS("tuple|make_tuple|tie") },
    { "optional", NULL, WORDS("optional") },
    { "limits", NULL, WORDS("numeric_limits") },
    { "numeric", NULL, WORDS("accumulate|iota") },
    { "algorithm", NULL,
      "\\b(min|max|sort|find|count|fill|copy|remove|reverse|transform|(random_)?shuffle|(all|any|"
      "none)_of|for_each|next_permutation)(_if|_n|_element)? *\\(" },
    { "bitset", NULL, "\\bbitset *<" },
    { "variant", NULL, "\\bvariant *<" },
    { "cmath", NULL, "\\b(sqrt|pow|floor|ceil|fabs) *\\(" },
    { "cctype", NULL, "\\b(to(upper|lower)|is(digit|alpha|space)) *\\(" },
    { "functional", "functional", WORDS("function|bind|ref") },
    { "mutex", "mutex", "mutex\\b|_lock\\b|call_once|condition_variable" },
    { "shared_mutex", "mutex", NULL },
    { "condition_variable", "mutex", NULL },
    { "semaphore", "semaphore", WORDS("(counting|binary)_semaphore") },
    { "barrier", "barrier", "std::barrier|\\bbarrier *<|\\bbarrier +\\w+ *[({]" },
    { "latch", "latch", "std::latch|\\blatch( *[*&] *| +)\\w|< *latch" },
    { "atomic", "atomic", "\\batomic" },
    { "stdatomic.h", "atomic", NULL },
    { "thread", "thread", WORDS("j?thread|this_thread") },
    { "chrono", "chrono", WORDS("chrono") },
    { "memory", "memory", WORDS("(unique|shared|weak)_ptr|make_(unique|shared)") },
    { "future", "future", "\\b(promise|future) *<|std::async|launch::" },
    { "random", "random", WORDS("mt19937(_64)?|minstd_rand|random_device|default_random_engine") },
    { "bits/uniform_int_dist.h", "random", NULL },
    { "stdexcept", "stdexcept", "_error\\b|" WORDS("invalid_argument|out_of_range") },
    { "system_error", "stdexcept", NULL },
    { "iostream", "iostream", WORDS("cout|cerr|clog|cin|ostream|ios|ios_base") },
    { "ostream", "iostream", NULL },
    { "istream", "iostream", NULL },
    { "ios", "iostream", NULL },
    { "iomanip", "iostream", NULL },
    { "sstream", "sstream", "stringstream\\b" },
    { "bits/stdc++.h", "", NULL },
    { "fstream", "", NULL },
    { "streambuf", "", NULL },
    { "syncstream", "", NULL },
    { "iterator", "", NULL },
    { "ranges", "", NULL },
    { "regex", "", NULL },
    { "complex", "", NULL },
    { "memory_resource", "", NULL },
    { "format", "", NULL },
    { "print", "", NULL },
    { "locale", "", NULL },
    { "filesystem", "", NULL },
    { "execution", "", NULL },
    { "stop_token", "", NULL },
};

/* A header of the file's own may use anything. */
#define OR_OWN_HEADER "|^ *# *include *\""

static bool has(const struct cpp_unit *unit, const char *pattern)
{
    return source_line_matching(unit->code, pattern) != 0;
}

bool cpp_is_named(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && (strcasecmp(dot, ".cpp") == 0 || strcasecmp(dot, ".cc") == 0 ||
                   strcasecmp(dot, ".cxx") == 0);
}

bool cpp_may_be_c(const char *source)
{
    char *code = cpp_outline_code(source);
    const bool plain = !source_line_matching(
        code, "::|sizeof *\\(? *'|" WORDS("auto|class|namespace|public|function|new|cout|nullptr"));
    free(code);
    return plain;
}

/* A C file's functions take pointers or a number, and are called directly. */
static bool takes_object(struct cpp_declaration function)
{
    const char *at = function.parameters;
    const size_t length = strcspn(at, ")");
    char *list = memory_checked(strndup(at, length));
    const bool plain = source_line_matching(
        list, "^\\( *(void *)?$|\\*|^\\( *(const +|std::)?(int|long|unsigned|size_t)\\b");
    free(list);
    return !plain;
}

static void write_atom(FILE *out, struct cpp_declaration function, const char *name,
                       const char *element)
{
    char callee[2 * sizeof function.scope] = "";
    text_append(callee, sizeof callee, "%s%s%s", function.is_member ? "__it" : function.scope,
                function.is_member ? "->" : "::", name);
    fprintf(out,
            "void %1$s(%2$s *) __asm__(\"%3$s\");\n"
            "void %1$s(%2$s *it) { enter<__h2oviz_release_%1$s>([](%2$s *__it, auto &&...a) -> "
            "decltype(void(%4$s(a...))) { %4$s(a...); }, it); }\n",
            element, function.is_member ? "__object" : "void", name, callee);
}

/* Whether the set-up function returns the object. */
static bool makes_object(const struct cpp_unit *unit, const char *type, const char *name)
{
    char pattern[NAME_MAX] = "";
    text_append(pattern, sizeof pattern, "\\b%s *\\* *%s *\\(", cpp_outline_last_name(type), name);
    return cpp_outline_find(unit->code, name).parameters && has(unit, pattern);
}

static void write_set_up(FILE *out, const struct cpp_unit *unit, const char *type, const char *name)
{
    const struct cpp_declaration own = cpp_outline_find(unit->code, name);
    fprintf(out, "using __object = ::%s;\n__object *create() __asm__(\"%s\");\n", type, name);
    if (makes_object(unit, type, name)) {
        fprintf(out, "__object *create() { return %s::%s(); }\n", own.scope, name);
        return;
    }
    fputs("static_assert(std::is_default_constructible_v<__object>, \"" NO_CONSTRUCTOR "\");\n"
          "__object *create() { __object *__it = new __object();\n",
          out);
    if (own.parameters || strcmp(name, "h2oCreate") != 0)
        fprintf(out, "%s%s%s();\n", own.is_member ? "__it" : own.scope,
                own.is_member ? "->" : "::", name);
    fputs("return __it; }\n", out);
}

struct cpp_unit cpp_unit_of(const char *source, const char *const *roots, struct error *error)
{
    struct cpp_unit unit = { memory_string(source), cpp_outline_code(source), NULL, false };
    const struct cpp_declaration hydrogen = cpp_outline_find(unit.code, roots[0]);
    const struct cpp_declaration oxygen = cpp_outline_find(unit.code, roots[1]);
    if (hydrogen.has_rival || oxygen.has_rival)
        unit.is_refused =
            !error_set(error,
                       "has %s() in several classes; call just one of them H2O, and that "
                       "will be checked",
                       roots[0]);
    else if (hydrogen.is_member && oxygen.parameters &&
             !makes_object(&unit, hydrogen.scope, roots[2]))
        unit.is_refused = !cpp_driver_is_plain(unit.code, hydrogen.scope, roots, error);
    size_t size = 0;
    FILE *out = text_stream(&unit.entries, &size);
    fputs("#include <nodes.hpp>\n", out);
    if (hydrogen.parameters && oxygen.parameters &&
        (*hydrogen.scope || takes_object(hydrogen) || takes_object(oxygen))) {
        fputs("#include <entry.hpp>\nnamespace __h2oviz {\n", out);
        if (hydrogen.is_member) {
            cpp_outline_drop_unused(unit.code, unit.source, roots[2]);
            write_set_up(out, &unit, hydrogen.scope, roots[2]);
        }
        write_atom(out, hydrogen, roots[0], "hydrogen");
        write_atom(out, oxygen, roots[1], "oxygen");
        fputs("}\n", out);
    }
    fclose(out);
    char *retyped = cpp_chance_retype(unit.code, unit.source);
    free(unit.source);
    unit.source = retyped;
    return unit;
}

void cpp_unit_free(const struct cpp_unit *unit)
{
    free(unit->source);
    free(unit->code);
    free(unit->entries);
}

bool cpp_explain_entries(const char *diagnostics, struct error *error)
{
    const char *first = strstr(diagnostics, "error: ");
    const size_t length = first ? strcspn(first, "\n") : 0;
    if (first && memmem(first, length, NO_CONSTRUCTOR, strlen(NO_CONSTRUCTOR)))
        return !error_set(error, NO_CONSTRUCTOR
                          ", or else a function h2oCreate() that returns a pointer to its object");
    if (first && memmem(first, length, OTHER_PARAMETER, strlen(OTHER_PARAMETER)))
        return !error_set(error,
                          "an atom's function has a parameter that cannot be supplied: a method "
                          "may take only its release, as a function<void()>, and a plain function "
                          "may take a number or a pointer instead, but no string or other object");
    return false;
}

bool cpp_unit_throws(const struct cpp_unit *unit)
{
    return has(unit, WORDS("try|throw") OR_OWN_HEADER);
}

static bool write_header(const struct compiler *compiler, const char *name, const char *text,
                         struct error *error)
{
    char path[NAME_MAX] = "";
    text_append(path, sizeof path, CPP_HEADER_FOLDER "/%s", name);
    return compiler_write(compiler, path, text, error);
}

bool cpp_write_headers(const struct compiler *compiler, struct error *error)
{
    bool written = true;
    mkdir(compiler_file(compiler, CPP_HEADER_FOLDER).text, S_IRWXU);
    mkdir(compiler_file(compiler, CPP_HEADER_FOLDER "/bits").text, S_IRWXU);
    for (const struct embedded *file = embedded_cpp_headers; written && file->name; file++)
        written = write_header(compiler, file->name, file->text, error);
    for (const struct header *header = headers; written && header < headers + ARRAY_LEN(headers);
         header++) {
        char text[64] = "";
        if (header->ours && *header->ours)
            text_append(text, sizeof text, "#include \"%s.hpp\"\n", header->ours);
        written = !header->ours || write_header(compiler, header->name, text, error);
    }
    return written;
}

void cpp_write_prelude(FILE *file, const struct cpp_unit *unit, enum cpp_attempt attempt)
{
    if (has(unit, WORDS("arrive|arrive_and_drop|arrival_token") OR_OWN_HEADER))
        fputs("#define __H2OVIZ_SPLIT_BARRIER\n", file);
    if (has(unit, "[.>] *wait *\\(" OR_OWN_HEADER))
        fputs("#define __H2OVIZ_ATOMIC_WAIT\n", file);
    fputs("#include <core.hpp>\n", file);
    for (const struct header *header = headers; header < headers + ARRAY_LEN(headers); header++)
        if (attempt != CPP_ALONE && header->sign && has(unit, header->sign))
            fprintf(file, "#include <%s>\n", header->name);
    if (attempt == CPP_AS_ON_A_JUDGE)
        fputs("using namespace std;\n", file);
    if (!has(unit, "(void|int|auto|[>*])[ &]*release(Hydrogen|Oxygen)\\b"))
        fputs("void releaseHydrogen(), releaseOxygen();\n", file);
}
