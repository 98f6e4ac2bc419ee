#include "program/languages/java/javac.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"
#include "program/languages/java/outline.h"
#include "program/languages/java/translate.h"

/* What a judge supplies. They go on an existing line, so that the lines keep their numbers. */
#define IMPORTS                                                                                    \
    "import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; "    \
    "import java.util.concurrent.locks.*; import java.util.function.*; "

#define USER_FOLDER "user/"

enum { CLASS_LIMIT = 16 << 20 };

/* Compiling takes most of a verdict's time, so a part of the library that the text does not mention
 * is left out. */
static bool is_needed(const struct embedded *file, const char *text)
{
    static const struct {
        const char *file, *words[3];
    } optional[] = {
        { "Atomics.java", { "Atomic" } },
        { "Barriers.java", { "CyclicBarrier", "CountDownLatch", "Phaser" } },
        { "Collections.java", { "List", "Queue", "Deque" } },
        { "Logger.java", { "slf4j" } },
        { "LoggerFactory.java", { "slf4j" } },
        { "Logging.java", { "Logger" } },
        { "Maps.java", { "Map" } },
        { "Tasks.java", { "Executor", "Future", "Execution" } },
    };
    for (size_t i = 0; i < ARRAY_LEN(optional); i++) {
        if (strcmp(optional[i].file, file->name) != 0)
            continue;
        for (size_t w = 0; w < ARRAY_LEN(optional[i].words) && optional[i].words[w]; w++)
            if (strstr(text, optional[i].words[w]))
                return true;
        return false;
    }
    return true;
}

bool javac_prepare(const char *folder, const char *source, struct error *error)
{
    struct java_pool pool = { 0 };
    char *text = java_pool_keep(&pool, memory_string(source));
    java_blank_tests(text);
    const struct java_outline outline = java_outline_of(text);
    const char *name = java_pool_text(&pool, USER_FOLDER "%s.java", outline.name), *files = name;
    for (const struct embedded *file = embedded_java; file->name; file++)
        if (is_needed(file, text))
            files = java_pool_text(&pool, "%s\n%s", files, file->name);
    mkdir(java_pool_text(&pool, "%s/" USER_FOLDER, folder), S_IRWXU);
    const bool written =
        file_write_temporary(java_pool_text(&pool, "%s/%s", folder, name),
                             java_pool_text(&pool, "%.*s" IMPORTS "%s", (int)outline.imports_at,
                                            text, text + outline.imports_at),
                             error) &&
        file_write_temporary(java_pool_text(&pool, "%s/files.txt", folder), files, error);
    java_pool_free(&pool);
    return written;
}

/* Put back the user's own path, and take the imports out of a quoted line and of its caret's. */
char *javac_reword(const char *messages, const char *path)
{
    char *reworded;
    size_t size, shift = 0;
    FILE *out = text_stream(&reworded, &size);
    for (const char *line = messages, *end; *line; line = end + (*end == '\n')) {
        end = line + strcspn(line, "\n");
        const size_t length = (size_t)(end - line);
        const char *imports = memmem(line, length, IMPORTS, strlen(IMPORTS));
        const char *place = memmem(line, length, ".java:", strlen(".java:"));
        if (imports) {
            fwrite(line, 1, (size_t)(imports - line), out);
            line = imports + strlen(IMPORTS);
        } else if (place && text_starts_with(line, USER_FOLDER)) {
            fputs(path, out);
            line = place + strlen(".java");
        } else if (strspn(line, " ") >= shift) {
            line += shift;
        }
        shift = imports ? strlen(IMPORTS) : 0;
        fprintf(out, "%.*s\n", (int)(end - line), line);
    }
    fclose(out);
    return reworded;
}

/* In order of name, so that a file always has the same form. */
static bool load_classes(struct java_linker *linker, const char *path, struct error *error)
{
    struct dirent **entries;
    const int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0) {
        size_t size;
        char *bytes = file_read(path, CLASS_LIMIT, &size, error);
        if (bytes)
            java_linker_add(linker,
                            java_class_read(&linker->pool, java_pool_keep(&linker->pool, bytes)));
        return bytes;
    }
    bool loaded = true;
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        if (loaded && *name != '.' && strcmp(name, "module-info.class") != 0)
            loaded =
                load_classes(linker, java_pool_text(&linker->pool, "%s/%s", path, name), error);
        free(entries[i]);
    }
    free((void *)entries);
    return loaded;
}

char *javac_translate(const char *folder, const char *source, struct error *error)
{
    struct java_linker linker = { .source = source };
    char *form = load_classes(&linker, java_pool_text(&linker.pool, "%s/classes", folder), error)
                     ? java_translate(&linker, error)
                     : NULL;
    java_linker_free(&linker);
    return form;
}
