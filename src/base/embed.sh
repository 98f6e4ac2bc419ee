#!/bin/sh
# embed.sh TABLE FILE...: print C that defines TABLE, a `struct embedded` row per file.
set -eu
table=$1
shift
echo '#include "base/embedded.h"'
index=0
for file; do
    echo "static const unsigned char file${index}[] = {"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo '0 };'
    index=$((index + 1))
done
echo "const struct embedded ${table}[] = {"
index=0
for file; do
    echo "{ \"${file##*/}\", (const char *)file$index, sizeof file$index - 1 },"
    index=$((index + 1))
done
echo '{ 0, 0, 0 } };'
