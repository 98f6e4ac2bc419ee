#include "program/languages/language.h"

#include <string.h>
#include <strings.h>

#include "base/memory.h"
#include "program/languages/java/javac.h"

static const struct language languages[] = {
    { "Python", ".py", "python3", "PYTHON", "-E -S -B -X utf8 main.py", "python3", embedded_python,
      .defines_races = true },
    { "Java", ".java", "javac", "JAVAC", JAVAC_OPTIONS, "default-jdk-headless", embedded_java,
      .prepare = javac_prepare, .reword = javac_reword, .translate = javac_translate },
};

const struct language *language_of(const char *path)
{
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < ARRAY_LEN(languages); i++)
        if (strcasecmp(extension, languages[i].extension) == 0)
            return &languages[i];
    return NULL;
}
