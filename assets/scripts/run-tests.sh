#!/bin/sh
# run-tests.sh PROGRAM...: run cmocka programs, two at a time, and total their test cases.
# Each leaves its output in PROGRAM.log and "PASSED FAILED SKIPPED" in PROGRAM.count.
set -eu
limit=${TEST_TIMEOUT:-180}

run_one() {
    status=0
    began=$(date +%s)
    CMOCKA_MESSAGE_OUTPUT=stdout timeout -k 5 "$limit" "$1" </dev/null >"$1.log" 2>&1 || status=$?
    started=$(grep -acF '[ RUN      ]' "$1.log" || true)
    passed=$(grep -acF '[       OK ]' "$1.log" || true)
    # cmocka names a skipped case again in its summary.
    skipped=$(grep -aF '[  SKIPPED ]' "$1.log" | grep -av 'listed below' | sort -u | wc -l)
    failed=$((started - passed - skipped))
    # A leak report, a failed group set-up or an empty program fails outside any case.
    if [ "$failed" = 0 ] && { [ "$status" != 0 ] || [ "$started" = 0 ]; }; then failed=1; fi
    echo "$passed $failed $skipped" >"$1.count"

    if [ "$failed" = 0 ]; then
        printf '  ok    %s (%d cases, %d s)\n' "$1" "$passed" $(($(date +%s) - began))
        return
    fi
    if [ "$status" = 124 ]; then cause="still running after $limit s"; else cause="exit status $status"; fi
    printf '%s\n  FAIL  %s (%s)\n' "$(cat "$1.log")" "$1" "$cause"
}

case ${1-} in
'')
    echo 'There is no test to run.' >&2
    exit 1
    ;;
--one)
    run_one "$2"
    exit
    ;;
esac

# A program that leaves no count of its own has failed.
for program; do echo '0 1 0' >"$program.count"; done
printf '%s\n' "$@" | xargs -n 1 -P 2 sh "$0" --one || true

passed=0 failed=0 skipped=0
for program; do
    read -r its_passed its_failed its_skipped <"$program.count"
    passed=$((passed + its_passed)) failed=$((failed + its_failed)) skipped=$((skipped + its_skipped))
done
echo "$passed passed, $failed failed$([ "$skipped" = 0 ] || echo ", $skipped skipped")"
[ "$failed" = 0 ]
