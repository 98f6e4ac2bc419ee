/* Which objects need a monitor, and which semaphores and barriers need their slower model. These
 * are only guesses from the instructions before a call: the library refuses a use that was missed.
 */
#include <string.h>

#include "base/text.h"
#include "program/languages/java/linker.h"
#include "program/languages/java/opcodes.h"

enum { MIXED_REQUESTS = -1, REMEMBERED = 3 };

struct scan {
    struct java_linker *linker;
    const struct java_method *method;
    const uint8_t *earlier[REMEMBERED]; /* the latest first; NULL before a join of two paths */
};

static struct java_field *field_of(const struct scan *scan, const uint8_t *instruction)
{
    if (!instruction || *instruction < GETSTATIC || *instruction > PUTFIELD)
        return NULL;
    const struct java_reference named =
        java_constant_reference(scan->method->owner, java_u16(instruction + 1));
    return java_find_field(scan->linker, named.owner, named.name);
}

static void note_constant_lock(const struct scan *scan, unsigned index)
{
    const struct java_class *owner = scan->method->owner;
    if (owner->constants[index].tag == CONSTANT_STRING)
        java_list_add(&scan->linker->locked_texts,
                      java_pool_text(&scan->linker->pool, "%s", java_constant_text(owner, index)));
    else
        scan->linker->locks_classes = true;
}

/* javac keeps the object of a synchronized statement with a dup and an astore. */
static void note_lock(const struct scan *scan)
{
    const uint8_t *source = scan->earlier[2];
    struct java_field *field = field_of(scan, source);
    scan->linker->compares_objects |= field && strstr(field->type, "/Runnable;");
    if (field && !(field->access & ACC_SYNTHETIC))
        field->locked = true;
    else if (source && *source == ALOAD_0 && !(scan->method->access & ACC_STATIC))
        scan->method->owner->locked = true;
    else if (source && (*source == LDC || *source == LDC_W))
        note_constant_lock(scan, *source == LDC ? source[1] : java_u16(source + 1));
    else
        scan->linker->locks_anything = scan->linker->locks_classes = true;
}

static void note_request(const struct scan *scan, struct java_reference call)
{
    const bool counted = call.type[1] == 'I', timed = strchr(call.type, 'J');
    if (call.name[0] == 't' && !timed)
        return;
    const uint8_t *count = counted && !timed ? scan->earlier[0] : NULL;
    int permits = counted ? MIXED_REQUESTS : 1;
    if (count && *count > ICONST_0 && *count <= ICONST_5)
        permits = *count - ICONST_0;
    struct java_field *field =
        timed || (counted && permits < 0) ? NULL : field_of(scan, scan->earlier[counted]);
    int *request = field ? &field->request : &scan->linker->request;
    *request = !*request || *request == permits ? permits : MIXED_REQUESTS;
}

static void note_call(const struct scan *scan, struct java_reference call)
{
    if (text_has_word("acquire acquireUninterruptibly tryAcquire", call.name, strlen(call.name)) &&
        text_starts_with(call.owner, "java/"))
        note_request(scan, call);
    scan->linker->compares_objects |=
        strstr(call.type, "(Ljava/lang/Object;") &&
        text_has_word("equals contains indexOf remove compareAndSet", call.name, strlen(call.name));
    scan->linker->signals_one |= strcmp(call.name, "signal") == 0;
    if (strcmp(call.owner, "java/util/concurrent/CyclicBarrier") == 0 ||
        strcmp(call.owner, "java/util/concurrent/CountDownLatch") == 0)
        scan->linker->watches_barriers |=
            call.type[1] == 'J' ||
            text_has_word("reset getNumberWaiting getCount", call.name, strlen(call.name));
}

static void note_fairness(const struct scan *scan, struct java_reference call)
{
    scan->linker->asks_fairness |= text_starts_with(call.owner, "java/util/concurrent/") &&
                                   !strstr(call.owner, "Atomic") && strstr(call.type, "Z)") &&
                                   !(scan->earlier[0] && *scan->earlier[0] == ICONST_0);
}

static void scan_method(struct java_linker *linker, const struct java_method *method)
{
    struct scan scan = { linker, method, { NULL } };
    if (method->access & ACC_SYNCHRONIZED)
        *(method->access & ACC_STATIC ? &linker->locks_classes : &method->owner->locked) = true;
    bool *joins = java_pool_new(&linker->pool, method->length, sizeof *joins);
    for (size_t at = 0; at < method->length; at += java_instruction_length(method->code, at)) {
        const uint8_t *instruction = method->code + at;
        if (joins[at])
            memset((void *)scan.earlier, 0, sizeof scan.earlier);
        struct java_field *field = field_of(&scan, instruction);
        if (field && (*instruction == PUTFIELD || *instruction == PUTSTATIC)) {
            const char *initializer = *instruction == PUTFIELD ? "<init>" : "<clinit>";
            field->writes++;
            field->written_late |=
                field->owner != method->owner || strcmp(method->name, initializer) != 0;
        } else if (field && text_starts_with(field->name, "this$")) {
            field->owner->uses_outer = true;
        } else if (*instruction == GOTO) {
            joins[(ptrdiff_t)at + (int16_t)java_u16(instruction + 1)] = true;
        } else if (*instruction == MONITORENTER) {
            note_lock(&scan);
        } else if (*instruction == INVOKESPECIAL) {
            note_fairness(&scan, java_constant_reference(method->owner, java_u16(instruction + 1)));
        } else if (*instruction == IF_ACMPEQ || *instruction == IF_ACMPNE) {
            linker->compares_objects = true;
        } else if (*instruction >= INVOKEVIRTUAL && *instruction <= INVOKEINTERFACE) {
            note_call(&scan, java_constant_reference(method->owner, java_u16(instruction + 1)));
        }
        memmove((void *)&scan.earlier[1], (void *)scan.earlier,
                (REMEMBERED - 1) * sizeof *scan.earlier);
        scan.earlier[0] = instruction;
    }
}

void java_find_usage(struct java_linker *linker)
{
    for (size_t i = 0; i < linker->loaded.count; i++) {
        const struct java_class *type = linker->loaded.items[i];
        const struct java_method none = { .owner = linker->loaded.items[i] };
        if (type->library)
            continue;
        for (size_t m = 0; m < type->method_count; m++)
            scan_method(linker, &type->methods[m]);
        for (size_t c = 1; c < type->constant_count; c++)
            if (type->constants[c].tag == CONSTANT_METHOD_HANDLE)
                note_call(&(struct scan){ linker, &none, { NULL } },
                          java_constant_reference(type, type->constants[c].second));
    }
}
