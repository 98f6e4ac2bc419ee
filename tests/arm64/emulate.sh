#!/bin/sh
# emulate.sh FOLDER TEST...: run this machine's test programs on the ARM64 h2oviz in FOLDER, which
# compiles users' files with the cross compilers CC and CXX.
set -eu
folder=$1
shift

# A test at X/tests/KIND/ runs X/h2oviz.
stand_in=$folder/emulated
rm -rf "$stand_in"
mkdir -p "$stand_in/tests/arm64"
cp "$@" "$stand_in/tests/arm64"
cat >"$stand_in/h2oviz" <<END
#!/bin/sh
CC='$CC' CXX='$CXX' exec qemu-aarch64 '$folder/h2oviz' "\$@"
END
chmod +x "$stand_in/h2oviz"

# expect STATUS PATTERN ARGUMENT...
expect() {
    wanted=$1 pattern=$2 status=0
    shift 2
    printed=$("$stand_in/h2oviz" "$@" 2>&1) || status=$?
    if [ "$status" != "$wanted" ] || ! echo "$printed" | grep -q "$pattern"; then
        printf '%s\n  FAIL  h2oviz %s (exit status %d)\n' "$printed" "$*" "$status"
        exit 1
    fi
    echo "  ok    h2oviz $*"
}

# The test programs for these ask for x86-64's checks, or are too slow under emulation.
samples=tests/solutions
expect 0 'crash  *ok' verify --molecules=2 $samples/python/ok_monitor.py
expect 1 broken verify --molecules=3 $samples/python/bad_if_not_while.py
expect 0 'crash  *ok' verify --molecules=2 $samples/java/ok_monitor.java
expect 1 broken verify --molecules=3 $samples/java/bug_if_not_while.java
expect 1 'broken  *race' run --arrivals=HHOHHO --strategy $samples/bug_unlocked_counter.c
for file in ok_atomic_counter.c cpp/ok_atomic_wait.cpp; do
    expect 0 'only on x86-64' run --arrivals=HHOHHO --strategy $samples/$file
    expect 0 'pass: 2 molecules' run --arrivals=HHOHHO --free --strategy $samples/$file
done

export TEST_EMULATED=1 TEST_TIMEOUT="${TEST_TIMEOUT:-1800}"
exec sh assets/scripts/run-tests.sh "$stand_in"/tests/arm64/*
