/* An accepted --hydrogen or --bond loses only spaces and "()", and reads back as itself. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/input.h"
#include "model/scenario/shape.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size), *bare = memory_new(size + 1, 1), *end = bare;
    for (const char *at = text; *at; at++)
        if (!strchr(" ()", *at))
            *end++ = *at;
    for (enum shape_part part = 0; part < SHAPE_PARTS; part++) {
        struct shape shape, again;
        struct error error;
        if (!shape_set(&shape, part, text, &error))
            continue;
        assert_string_equal(shape.parts[part], bare);
        assert_true(*bare && !strstr(bare, ",,") && (part >= SHAPE_BOND || !strchr(bare, ',')));
        assert_true(shape_set(&again, part, bare, &error));
        assert_string_equal(again.parts[part], bare);
    }
    free(bare);
    free(text);
    return 0;
}
