#include "program/languages/form.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "program/languages/natives.h"

/* The new, zeroed last item of a LIST_OF. */
#define APPEND(list)                                                                               \
    (*((list).items =                                                                              \
           memory_reserve((list).items, &(list).capacity, (list).count + 1, sizeof *(list).items), \
       &(list).items[(list).count++]))

enum { MOST_LABELS = 1 << 20, MOST_TYPES = UINT16_MAX };

struct form_reader {
    struct form *form;
    char *rest; /* of the line */
    bool malformed;
};

int form_text(struct form *form, const char *text)
{
    const uint32_t number = table_number(&form->text_numbers, key_of(text, strlen(text)));
    if (number == form->texts.count)
        APPEND(form->texts) = memory_string(text);
    return (int)number;
}

const struct class_member *form_member(const struct form_class *type, int name)
{
    for (size_t i = 0; i < type->members.count; i++)
        if (type->members.items[i].name == name)
            return &type->members.items[i];
    return NULL;
}

bool form_is_subclass(const struct form *form, int type, int supertype)
{
    const struct form_class *known = &form->classes.items[type];
    for (size_t i = 0; i < known->supertypes.count; i++)
        if (form_is_subclass(form, known->supertypes.items[i], supertype))
            return true;
    return type == supertype;
}

static const char *read_word(struct form_reader *reader)
{
    reader->malformed |= !reader->rest;
    return reader->rest ? strsep(&reader->rest, " ") : "";
}

static int read_name(struct form_reader *reader)
{
    return form_text(reader->form, read_word(reader));
}

static int64_t read_number(struct form_reader *reader)
{
    const char *word = read_word(reader);
    char *end;
    const int64_t number = strtoll(word, &end, 10);
    reader->malformed |= end == word || *end;
    return number;
}

/* Returns `count` if it is none of them. */
static size_t read_choice(struct form_reader *reader, const char *const *words, size_t count)
{
    const char *word = read_word(reader);
    size_t index = 0;
    while (index < count && strcmp(words[index], word) != 0)
        index++;
    reader->malformed |= index == count;
    return index;
}

static unsigned read_flags(struct form_reader *reader)
{
    static const char *const words[] = { "volatile", "final",   "zero",   "false",  "none",
                                         "hidden",   "library", "static", "getter", "generator",
                                         "optional", "keyword", "rest" };
    unsigned flags = 0;
    while (reader->rest)
        flags |= 1U << read_choice(reader, words, ARRAY_LEN(words));
    return flags;
}

static struct declaration read_declaration(struct form_reader *reader)
{
    const int name = read_name(reader);
    return (struct declaration){ name, read_flags(reader) };
}

static int read_escaped(struct form_reader *reader)
{
    char *const start = reader->rest, *out = start;
    if (!start)
        return form_text(reader->form, "");
    for (const char *in = start; *in; in++) {
        const bool escaped = *in == '\\' && in[1];
        in += escaped;
        *out++ = (char)(escaped && *in == 'n' ? '\n' : *in);
    }
    *out = '\0';
    reader->rest = NULL;
    return form_text(reader->form, start);
}

static void read_instruction(struct form_reader *reader, struct instruction *instruction)
{
#define X(name, word, ...) word,
    static const char *const words[] = { INSTRUCTIONS(X) };
#undef X
#define X(name, word, ...) { __VA_ARGS__ },
    static const struct {
        const char *operands;
        int pops, pushes;
    } shapes[] = { INSTRUCTIONS(X) };
#undef X
    instruction->line = (int)read_number(reader);
    const size_t index = read_choice(reader, words, ARRAY_LEN(words));
    if (reader->malformed)
        return;
    instruction->operation = (enum operation)index;
    for (const char *operand = shapes[index].operands; *operand; operand++) {
        if (*operand == 'n' || *operand == 'l') {
            const int64_t number = read_number(reader);
            instruction->count = (int)number;
            if (operand == shapes[index].operands)
                instruction->number = number;
        } else if (*operand == 'r') {
            instruction->real = strtod(read_word(reader), NULL);
        } else if (*operand != 'k') {
            instruction->name = *operand == 't' ? read_escaped(reader) : read_name(reader);
        }
        while (*operand == 'k' && reader->rest) {
            const int name = read_name(reader);
            APPEND(instruction->keywords) = name;
        }
    }
    const int pops = shapes[index].pops;
    instruction->pops = pops < 0 ? instruction->count + COUNTED(pops) : pops;
    instruction->pushes = shapes[index].pushes;
    if (instruction->operation == DO_NATIVE) {
        instruction->native =
            native_find(reader->form->texts.items[instruction->name], instruction->count);
        reader->malformed |= !instruction->native;
    }
}

static void read_class(struct form_reader *reader)
{
    struct form *form = reader->form;
    struct form_class *type = &APPEND(form->classes);
    type->name = read_name(reader);
    const int64_t index = read_number(reader);
    type->flags = read_flags(reader);
    reader->malformed |= index >= (int64_t)form->classes.count - 1;
    if (index < 0 || reader->malformed)
        return;
    const struct form_class *base = &form->classes.items[index];
    APPEND(type->supertypes) = (int)index;
    for (size_t i = 0; i < base->fields.count; i++)
        APPEND(type->fields) = base->fields.items[i];
    for (size_t i = 0; i < base->members.count; i++)
        APPEND(type->members) = base->members.items[i];
}

static struct class_member *member_named(struct form_class *type, int name)
{
    if (!form_member(type, name))
        APPEND(type->members) = (struct class_member){ name, ABSENT, ABSENT, ABSENT, 0 };
    return (struct class_member *)form_member(type, name);
}

static void read_field(struct form_reader *reader, struct form_class *type)
{
    const struct declaration field = read_declaration(reader);
    struct class_member *member = member_named(type, field.name);
    if (member->field == ABSENT) {
        member->field = (int)type->fields.count;
        APPEND(type->fields) = field;
    }
    type->fields.items[member->field] = field;
}

static void read_label(struct form_reader *reader, struct function *function)
{
    const size_t label = (size_t)read_number(reader);
    reader->malformed |= label >= MOST_LABELS;
    while (!reader->malformed && function->labels.count <= label)
        APPEND(function->labels) = 0;
    if (!reader->malformed)
        function->labels.items[label] = function->code.count + 1;
}

enum record {
    RECORD_GLOBAL,
    RECORD_CLASS,
    RECORD_FUNCTION,
    RECORD_HOOK,
    RECORD_FIELD, /* these add to a class */
    RECORD_METHOD,
    RECORD_STATIC,
    RECORD_UNMODELLED,
    RECORD_IS,
    RECORD_PARAMETER, /* and these to a function */
    RECORD_HANDLER,
    RECORD_LABEL,
    RECORD_INSTRUCTION,
};

static void add_to_class(struct form_reader *reader, enum record record, struct form_class *type)
{
    if (record == RECORD_FIELD) {
        read_field(reader, type);
    } else if (record == RECORD_IS) {
        APPEND(type->supertypes) = (int)read_number(reader);
    } else {
        struct class_member *member = member_named(type, read_name(reader));
        member->global = record == RECORD_STATIC ? (int)read_number(reader) : ABSENT;
        member->function = record == RECORD_METHOD ? (int)read_number(reader) : ABSENT;
        member->flags = read_flags(reader);
    }
}

static void add_to_function(struct form_reader *reader, enum record record,
                            struct function *function)
{
    if (record == RECORD_PARAMETER) {
        APPEND(function->parameters) = read_declaration(reader);
    } else if (record == RECORD_HANDLER) {
        struct handler *handler = &APPEND(function->handlers);
        handler->from = (size_t)read_number(reader);
        handler->to = (size_t)read_number(reader);
        handler->target = (size_t)read_number(reader);
    } else if (record == RECORD_LABEL) {
        read_label(reader, function);
    } else {
        read_instruction(reader, &APPEND(function->code));
    }
}

static void read_record(struct form_reader *reader)
{
    static const char *const words[] = { "global", "class",     "function", "hook",
                                         "field",  "method",    "static",   "unmodelled",
                                         "is",     "parameter", "handler",  "label" };
    static const char *const hooks[HOOKS] = { "setup", "hydrogen", "oxygen",
                                              "error", "truth",    "operator" };
    struct form *form = reader->form;
    const enum record record = strchr("0123456789", *reader->rest)
                                   ? RECORD_INSTRUCTION
                                   : (enum record)read_choice(reader, words, ARRAY_LEN(words));
    if (record == RECORD_GLOBAL) {
        APPEND(form->globals) = read_declaration(reader);
    } else if (record == RECORD_CLASS) {
        read_class(reader);
    } else if (record == RECORD_FUNCTION) {
        struct function *function = &APPEND(form->functions);
        function->name = read_name(reader);
        function->locals = (size_t)read_number(reader);
        function->flags = read_flags(reader);
    } else if (record == RECORD_HOOK) {
        const size_t hook = read_choice(reader, hooks, HOOKS);
        if (hook < HOOKS)
            form->hooks[hook] = (int)read_number(reader);
    } else if (record < RECORD_PARAMETER && form->classes.count) {
        add_to_class(reader, record, &form->classes.items[form->classes.count - 1]);
    } else if (record >= RECORD_PARAMETER && form->functions.count) {
        add_to_function(reader, record, &form->functions.items[form->functions.count - 1]);
    } else {
        reader->malformed = true;
    }
}

static bool is_complete(struct form *form, struct error *error)
{
    for (int hook = 0; hook <= HOOK_ERROR; hook++)
        if ((size_t)form->hooks[hook] >= form->functions.count)
            return error_limit(error, "the front end left out a hook");
    if (form->functions.count > MOST_TYPES || form->classes.count > MOST_TYPES)
        return error_limit(error, "has too many functions or classes");
    for (size_t i = 0; i < form->functions.count; i++)
        if (!function_analyse(&form->functions.items[i]))
            return error_limit(error, "the front end wrote bad code for %s",
                               form->texts.items[form->functions.items[i].name]);
    return true;
}

struct form *form_read(const char *text, struct error *error)
{
    struct form *form = memory_new(1, sizeof *form);
    for (int hook = 0; hook < HOOKS; hook++)
        form->hooks[hook] = ABSENT;
    form_text(form, ""); /* so that 0 can stand for no name */
    struct form_reader reader = { .form = form };
    char *const copy = memory_string(text), *lines = copy;
    int line = 0;
    for (; !reader.malformed && (reader.rest = strsep(&lines, "\n")); line++)
        if (*reader.rest) {
            read_record(&reader);
            reader.malformed |= reader.rest != NULL;
        }
    free(copy);
    if (reader.malformed)
        error_limit(error, "the front end wrote a bad record, its line %d", line);
    else if (is_complete(form, error))
        return form;
    form_free(form);
    return NULL;
}

static void function_free(const struct function *function)
{
    for (size_t i = 0; i < function->code.count; i++)
        free(function->code.items[i].keywords.items);
    free(function->parameters.items);
    free(function->code.items);
    free(function->handlers.items);
    free(function->labels.items);
}

void form_free(struct form *form)
{
    if (!form)
        return;
    for (size_t i = 0; i < form->texts.count; i++)
        free(form->texts.items[i]);
    for (size_t i = 0; i < form->classes.count; i++) {
        free(form->classes.items[i].fields.items);
        free(form->classes.items[i].members.items);
        free(form->classes.items[i].supertypes.items);
    }
    for (size_t i = 0; i < form->functions.count; i++)
        function_free(&form->functions.items[i]);
    table_clear(&form->text_numbers);
    free((void *)form->texts.items);
    free(form->globals.items);
    free(form->classes.items);
    free(form->functions.items);
    free(form);
}
