/* h2oviz exercises FOLDER */
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "cli/command.h"
#include "ui/course/exercises.h"

static void say_what_next(const char *folder, const char *extension, struct exercises_written count)
{
    if (count.written)
        printf("Wrote %d exercise%s.\n", count.written, count.written == 1 ? "" : "s");
    if (count.kept)
        printf("Kept %d that %s there already. Delete a file to get it afresh.\n", count.kept,
               count.kept == 1 ? "was" : "were");
    char *first = file_join(folder, exercises_at(extension, 0)->name);
    char *word = text_for_shell(first);
    fputs("\nEach one fails. Start with:\n\n    h2oviz ", stdout);
    text_print(stdout, word);
    puts("\n\nStep through the failure, then press e to edit the file, or use an editor in\n"
         "another window. Each time you save, it is verified again.");
    free(word);
    free(first);
}

enum status command_exercises(const struct arguments *arguments)
{
    struct error error;
    if (!arguments->operand_count || !*arguments->operands[0]) {
        error_set(&error, "h2oviz: name a folder to write them in, as in `h2oviz exercises lab`");
        return command_fail(&error);
    }
    const char *folder = arguments->operands[0], *language = arguments->options[OPTION_LANGUAGE];
    const char *extension = exercises_extension(language ? language : "c", &error);
    struct exercises_written count;
    if (!extension || !exercises_write(folder, extension, &count, &error))
        return command_fail(&error);
    say_what_next(folder, extension, count);
    return STATUS_PASS;
}
