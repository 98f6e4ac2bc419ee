/* Java's front end: javac compiles the user's file and the library, and their class files are
 * translated. Nothing of the user's runs on a JVM. See struct language for both contracts. */
#ifndef PROGRAM_LANGUAGES_JAVA_JAVAC_H
#define PROGRAM_LANGUAGES_JAVA_JAVAC_H

#include "base/error.h"

/* The JVM's own options are those that start it soonest. */
#define JAVAC_OPTIONS                                                                              \
    "-J-XX:+UseSerialGC -J-XX:TieredStopAtLevel=1 -J-XX:-UsePerfData -J-Xshare:auto -J-Xmx256m "   \
    "-J-Xmn64m -J-XX:+UnlockDiagnosticVMOptions -J-XX:-BytecodeVerificationRemote "                \
    "-J-XX:-PrintWarnings "                                                                        \
    "-J-Duser.language=en -proc:none -implicit:none -nowarn -Xmaxerrs 5 -encoding UTF-8 "          \
    "-g:lines,source -XDstringConcat=inline -cp classes -d classes @files.txt"

bool javac_prepare(const char *folder, const char *source, struct error *error);
char *javac_reword(const char *messages, const char *path);
char *javac_translate(const char *folder, const char *source, struct error *error);

#endif
