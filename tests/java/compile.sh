#!/bin/sh
# compile.sh FOLDER: compile every sample at once, each into a package of its own name, since
# starting javac takes longer than a search. `compile.sh FOLDER NAME ...` then stands in for javac.
set -eu
if [ $# -gt 1 ]; then
    mkdir classes
    exec cp -r "$1/h2oviz" "$1/$2" classes
fi
imports='import java.util.*; import java.util.concurrent.*;'
imports="$imports import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*;"
for file in tests/solutions/java/*.java; do
    name=$(basename "$file" .java)
    sed "/^package /s/.*//; s/public class Water/class H2O/; 1s/^/package $name; $imports/" \
        "$file" >"$1/$name.java"
done
javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC -proc:none -nowarn -XDstringConcat=inline \
    -d "$1" "$1"/*.java tests/java/*.java src/program/languages/java/library/*.java
