/* An accepted move names only threads that could exist, and reads back as itself. */
#include <stdlib.h>

#include "fuzz/input.h"
#include "model/events/move.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct molecule molecule = fuzz_molecule(&data, &size);
    char *text = fuzz_text(data, size);
    struct move move, again;
    struct error error;
    if (move_parse(&move, &molecule, text, &error)) {
        assert_int_equal(move.thread.number > 0, move.kind < MOVE_CLOSE);
        assert_true(move.thread.element >= NO_ELEMENT && move.thread.element < molecule.elements);
        if (!move_parse(&again, &molecule, move_format(&molecule, &move).text, &error))
            test_fail("%s", error.text);
        assert_true(again.kind == move.kind && again.micros == move.micros);
        assert_true(actor_same(again.thread, move.thread));
        assert_true(actor_same(again.sleeper, move.sleeper));
    }
    free(text);
    return 0;
}
