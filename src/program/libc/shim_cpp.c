/* What a C++ file imports beyond C: the compiler's run-time support, and the calls that the headers
 * in program/languages/cpp make. */
#include <stdio.h>
#include <string.h>

#include "program/libc/bonds.h"
#include "program/libc/frames.h"
#include "program/libc/heap.h"
#include "program/libc/shim.h"

enum { WORDS_SIZE = sizeof(struct fault_report) };

static void crash(const char *does)
{
    shim_fault(CALLER, does);
}

static _Noreturn void refuse_at(int line, const char *does)
{
    char words[WORDS_SIZE];
    snprintf(words, sizeof words, "%s at line %d, which is not modelled", does, line);
    fault_limit(words);
}

static void refuse(const char *does)
{
    refuse_at(CALLER, does);
}

static void warn(const char *text)
{
    host_warn(text, CALLER);
}

static void try_weakly(void)
{
    host_current()->atomic.weak = true;
}

/* No stack is unwound, so a handler can never be reached. */
static _Noreturn void throw_at(int line, const char *what)
{
    char words[WORDS_SIZE];
    snprintf(words, sizeof words,
             loaded.catches ? "throws %s and may catch it," : "throws %s, which nothing catches,",
             what);
    loaded.catches ? refuse_at(line, words) : shim_fault(line, words);
}

static void throw_named(const char *type)
{
    throw_at(CALLER, type);
}

#define THROWER(name, what)                                                                        \
    static void name(void)                                                                         \
    {                                                                                              \
        throw_at(CALLER, what);                                                                    \
    }
THROWER(throw_any, "an exception")
THROWER(throw_out_of_range, "std::out_of_range")
THROWER(throw_length_error, "std::length_error")

static void break_precondition(const char *file, int line, const char *function,
                               const char *condition)
{
    (void)file, (void)line, (void)function;
    const bool empty = condition && strstr(condition, "empty");
    const bool overrun = !empty && condition && strstr(condition, "size");
    fault_raise(overrun ? FAULT_OVERRUN : FAULT_CRASH, CALLER, "misuses a container at line %d: %s",
                CALLER,
                empty     ? "it is empty"
                : overrun ? "the index is past its end"
                          : "a precondition does not hold");
}

static void call_pure_virtual(void)
{
    shim_fault(CALLER, "calls a pure virtual function");
}

/* A thread's uses of a std::function or a guard on its own stack would be most of its steps. They
 * are left out, which is sound so long as no other thread changes that object. */
static void require_unshared(const void *object, const char *does, int line)
{
    shim_check_pointer(object, line);
    if (!span_holds(loaded.whole, (uintptr_t)object) && !heap_holds(object))
        refuse_at(line, does);
}

static bool is_own(const void *object)
{
    return !loaded.instrumented || frames_owner(object) != FRAME_NONE;
}

static void inspect_function(const void *function, size_t size)
{
    if (!is_own(function))
        shim_read(function, size, CALLER);
}

static void change_function(void *function, size_t size)
{
    if (!is_own(function))
        require_unshared(function, "changes a std::function on another thread's stack", CALLER);
    shim_write(function, size, CALLER);
}

static void end_function(void *function, size_t size)
{
    if (!is_own(function))
        shim_write(function, size, CALLER);
}

static void use_guard(void *guard, size_t size, bool changes)
{
    if (is_own(guard))
        return;
    require_unshared(guard, "uses a lock's guard on another thread's stack", CALLER);
    changes ? shim_write(guard, size, CALLER) : shim_read(guard, size, CALLER);
}

static bool begin_once(atomic_int *state)
{
    return shim_once_begin(state, CALLER);
}

static void end_once(atomic_int *state)
{
    shim_once_end(state, CALLER);
}

/* A static local's guard is two words. The compiler's own test of the first always fails, since it
 * is never set, and so every use comes here. */
static int acquire_guard(atomic_int *guard)
{
    return shim_once_begin(guard + 1, CALLER);
}

static void release_guard(atomic_int *guard)
{
    shim_once_end(guard + 1, CALLER);
}

static void update_vtable_pointer(void **pointer, const void *table)
{
    (void)table;
    shim_write((void *)pointer, sizeof *pointer, CALLER);
}

static void read_vtable_pointer(void *const *pointer)
{
    shim_read((const void *)pointer, sizeof *pointer, CALLER);
}

/* With a --bond, the function that an atom is handed does nothing. */
static void release_hydrogen(void)
{
    if (!loaded.bonds->count)
        bonds_release(HYDROGEN, CALLER);
}

static void release_oxygen(void)
{
    if (!loaded.bonds->count)
        bonds_release(OXYGEN, CALLER);
}

const struct shim cpp_shims[] = {
    SHIM("__h2oviz_crash", crash),
    SHIM("__h2oviz_refuse", refuse),
    SHIM("__h2oviz_warn", warn),
    SHIM("__h2oviz_try_weakly", try_weakly),
    SHIM("__h2oviz_throw", throw_named),
    SHIM("__h2oviz_inspect", inspect_function),
    SHIM("__h2oviz_change", change_function),
    SHIM("__h2oviz_end_function", end_function),
    SHIM("__h2oviz_use_guard", use_guard),
    SHIM("__h2oviz_once_begin", begin_once),
    SHIM("__h2oviz_once_end", end_once),
    SHIM("__h2oviz_release_hydrogen", release_hydrogen),
    SHIM("__h2oviz_release_oxygen", release_oxygen),
    SHIM("__cxa_guard_acquire", acquire_guard),
    SHIM("__cxa_guard_release", release_guard),
    SHIM("__cxa_pure_virtual", call_pure_virtual),
    SHIM("__cxa_allocate_exception", heap_allocate),
    SHIM("__tsan_vptr_update", update_vtable_pointer),
    SHIM("__tsan_vptr_read", read_vtable_pointer),
    SHIM("_ZSt21__glibcxx_assert_failPKciS0_S0_", break_precondition),
    SHIM("_ZSt20__throw_out_of_rangePKc _ZSt24__throw_out_of_range_fmtPKcz", throw_out_of_range),
    SHIM("_ZSt20__throw_length_errorPKc _ZSt28__throw_bad_array_new_lengthv "
         "__cxa_throw_bad_array_new_length _ZSt17__throw_bad_allocv",
         throw_length_error),
    SHIM("__cxa_throw __cxa_rethrow _ZSt19__throw_logic_errorPKc _ZSt9terminatev "
         "_ZSt24__throw_invalid_argumentPKc",
         throw_any),
    /* Globals are never destroyed. The rest is reached, or read, only while unwinding. */
    SHIM("__cxa_atexit __cxa_begin_catch __cxa_end_catch __cxa_free_exception __cxa_guard_abort "
         "__cxa_get_exception_ptr __gxx_personality_v0 _Unwind_Resume _ZTIi _ZTIPKc "
         "_ZTVN10__cxxabiv117__class_type_infoE _ZTVN10__cxxabiv120__si_class_type_infoE "
         "_ZTISt9exception",
         shim_succeed),
    { 0 },
};
