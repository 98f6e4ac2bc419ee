/* A progress file takes a new record and keeps an old one, or is left exactly as it was. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "fuzz/input.h"
#include "support/scratch.h"
#include "ui/course/progress.h"

enum { STEPS = 7 };

#define CHALLENGE "first-move"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *folder = scratch_create(), *path = file_join(folder, "progress.json");
    struct error error;
    assert_true(file_write(path, data, size, FILE_REPLACE, &error));

    struct progress *progress = progress_open(folder);
    const bool refused = progress_problem(progress) != NULL;
    const uint64_t best = progress_best_steps(progress, PROGRESS_CHALLENGE, CHALLENGE);
    const bool finished = progress_finished(progress, PROGRESS_LESSON, "third-hydrogen");
    progress_finish(progress, PROGRESS_CHALLENGE, CHALLENGE, STEPS);
    progress_close(progress);

    if (refused) {
        size_t kept_size = 0;
        char *kept = file_read(path, size + 1, &kept_size, &error);
        assert_true(kept && kept_size == size && memcmp(kept, data, size) == 0);
        free(kept);
    } else {
        progress = progress_open(folder);
        assert_null(progress_problem(progress));
        assert_int_equal(progress_best_steps(progress, PROGRESS_CHALLENGE, CHALLENGE),
                         best && best < STEPS ? best : STEPS);
        assert_int_equal(progress_finished(progress, PROGRESS_LESSON, "third-hydrogen"), finished);
        progress_close(progress);
    }
    free(path);
    scratch_remove(folder);
    return 0;
}
