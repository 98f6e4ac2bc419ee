#include "ui/tui/editor.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

static const char *chosen_editor(void)
{
    static const char *const variables[] = { "VISUAL", "EDITOR" };
    for (size_t i = 0; i < ARRAY_LEN(variables); i++) {
        const char *value = getenv(variables[i]);
        if (value && value[strspn(value, " ")])
            return value + strspn(value, " ");
    }
    return "\"$(command -v nano || echo vi)\"";
}

/* Whether the command's program, which may be in quotes, is one of `names`. */
static bool runs(const char *command, const char *names)
{
    const bool quoted = *command == '"' || *command == '\'';
    const char *start = command + quoted;
    const char *end = start + strcspn(start, quoted ? "\"'" : " ");
    const char *slash = memrchr(start, '/', (size_t)(end - start));
    start = slash ? slash + 1 : start;
    return text_has_word(names, start, (size_t)(end - start));
}

char *editor_command(const char *path, int line)
{
    /* A name that begins with - or + would be taken for an option. */
    char *safe = strchr("-+", *path) ? file_join(".", path) : memory_string(path);
    char *word = text_for_shell(safe), *command;
    size_t size;
    FILE *out = text_stream(&command, &size);
    const char *editor = chosen_editor();
    if (runs(editor, "code code-insiders codium"))
        fprintf(out, "%s --goto %s:%d", editor, word, line);
    else if (runs(editor, "subl zed kate"))
        fprintf(out, "%s %s:%d", editor, word, line);
    else
        fprintf(out, "%s +%d %s", editor, line, word);
    fclose(out);
    free(word);
    free(safe);
    return command;
}
