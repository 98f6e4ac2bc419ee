#include "model/scenario/schedule_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "model/scenario/shorthand.h"

/* Spare capacity is left untouched, so that it takes no memory. */
static void append(struct schedule_text *schedule, const char *text, size_t size)
{
    if (schedule->size + size >= schedule->capacity) {
        schedule->capacity = 2 * (schedule->size + size) + 1;
        schedule->text = memory_checked(realloc(schedule->text, schedule->capacity));
    }
    memcpy(schedule->text + schedule->size, text, size);
    schedule->size += size;
    schedule->column += size;
}

static void append_word(struct schedule_text *schedule, const char *word)
{
    append(schedule, word, strlen(word));
}

/* No move needs quotes in YAML. */
void schedule_text_add(struct schedule_text *schedule, const struct molecule *molecule,
                       const struct move *move)
{
    append_word(schedule, schedule->moves ? "," : "schedule: [");
    if (schedule->column > SHORTHAND_WIDTH) {
        append_word(schedule, "\n");
        schedule->column = 0;
        append_word(schedule, "  ");
    } else if (schedule->moves) {
        append_word(schedule, " ");
    }
    append_word(schedule, move_format(molecule, move).text);
    schedule->moves++;
}

struct schedule_text schedule_text_after(char *head, size_t size,
                                         const struct schedule_text *schedule)
{
    struct schedule_text file = { .size = size, .capacity = size, .moves = schedule->moves };
    file.text = head;
    if (schedule->moves)
        append(&file, schedule->text, schedule->size);
    file.column = schedule->column;
    return file;
}

void schedule_text_end(struct schedule_text *schedule)
{
    append_word(schedule, schedule->moves ? "]\n" : "");
    schedule->text[schedule->size] = '\0';
}
