/* h2oviz list */
#include <stdio.h>

#include "cli/command.h"
#include "model/scenario/lessons.h"
#include "strategies/catalog.h"
#include "ui/session/session.h"

enum status command_list(const struct arguments *arguments)
{
    (void)arguments;
    puts("Lessons (h2oviz NAME):");
    struct scenario *lesson;
    for (size_t i = 0; (lesson = session_lesson(i)); i++) {
        if (i == lesson_count())
            puts("\nChallenges (h2oviz NAME):");
        printf("  %-22s %s\n", lesson->origin, lesson->name ? lesson->name : "");
        scenario_free(lesson);
    }
    puts("\nStrategies (--strategy NAME):");
    const struct strategy *strategy;
    for (size_t i = 0; (strategy = catalog_at(i)); i++)
        printf("  %-22s %s%s\n", strategy->name, strategy->correct ? "" : "Broken. ",
               strategy->summary);
    return STATUS_PASS;
}
