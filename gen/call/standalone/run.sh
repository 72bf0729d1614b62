#!/bin/sh
# Checks a C compiler's calls against the ABI and a reference compiler, and prints TAP.
#
#     CC='mycc -O2' ./run.sh [FUNCTION...]
#
# CC       the compiler under test, run with `-c FILE -o FILE` (default cc)
# REF_CC   a trusted compiler for the same target, which also assembles and links (default cc)
# RUN      what runs a program, such as qemu-aarch64
# LINK     links in place of REF_CC
# LIBS     the runtime libraries that CC's objects need
# TIMEOUT  seconds for one run (default 10); a compile gets six times as long
# EXPECTED_FAILURES  a file (default expected-failures.txt, beside this script)
#
# Exits with 0 if all failures were expected, 1 if not, and 2 if nothing could be checked.

# Commands and lists of functions are split at blanks, and never expanded or evaluated.
# shellcheck disable=SC2086,SC2119,SC2120
set -fu
: "${CC:=cc}" "${REF_CC:=cc}" "${RUN:=}" "${LINK:=}" "${LIBS:=}" "${TIMEOUT:=10}"
CHECKS='layout cc->cc cc->ref ref->cc cc->abi abi->cc' # as in driver.c
CHECK_COUNT=6
GROUP_SIZE=25 # functions in one program

bail_out() {
    printf 'Bail out! %s\n' "$1"
    [ -z "${work:-}" ] || show_log
    exit 2
}

show_log() {
    LC_ALL=C tr -c '[:print:]\n' '[ *]' <"$work/log" | awk 'NR <= 8 { print "# " $0 }'
}

# limited SECONDS COMMAND...: its output goes to the log. The status is 124 if it took too long.
if command -v timeout >/dev/null 2>&1; then
    limited() { { timeout -k 5 "$@"; } >"$work/log" 2>&1 </dev/null; }
else
    limited() {
        seconds=$1
        shift
        "$@" >"$work/log" 2>&1 </dev/null &
        child=$!
        (
            trap 'kill $!; exit 1' TERM
            sleep "$seconds" &
            wait $! && trap '' TERM && kill -KILL $child
        ) >/dev/null 2>&1 &
        watchdog=$!
        wait $child 2>/dev/null
        ended=$?
        kill $watchdog 2>/dev/null
        if wait $watchdog 2>/dev/null; then return 124; fi
        return $ended
    }
fi

tool() {
    limited $((6 * TIMEOUT)) "$@"
}

# include FUNCTION...
include() {
    echo '#include "suite/suite.h"'
    for each; do printf '#include "suite/tests/%s.c"\n' "$each"; done
}

# compile_side COMPILER FUNCTION...: the side under test.
compile_side() {
    compiler=$1
    shift
    include "$@" >"$work/cc.c"
    rm -f "$work/cc.o"
    tool $compiler -c "$work/cc.c" -o "$work/cc.o"
}

compile_cc() {
    compile_side "$CC" "$@"
}

compile_ref() {
    {
        echo '#define REFERENCE'
        include "$@"
        echo 'const Test *const TESTS[] = {'
        for each; do printf '    &test_%s,\n' "$each"; done
        echo '    NULL};'
    } >"$work/ref.c"
    tool $REF_CC -c "$work/ref.c" -o "$work/ref.o"
}

link_program() {
    for each; do cat "$here/tests/$each.s"; done >"$work/abi.s"
    cat "$here/runtime.s" >>"$work/abi.s"
    tool ${LINK:-$REF_CC} $link_mode "$work/driver.o" "$work/ref.o" "$work/cc.o" "$work/abi.s" \
        -o "$work/test" $LIBS ${cc_runtime:+"$cc_runtime"} $atomic
}

# report VERDICT FUNCTION REASON: for all checks of a function that could not be built.
report() {
    for check in $CHECKS; do
        printf '%s %s %s %s\n' "$1" "$2" "$check" "$3"
    done
    show_log
}

# sift COMPILE VERDICT REASON: compiles $functions, less those that are rejected.
sift() {
    $1 $functions && return
    kept=
    for one in $functions; do
        if $1 "$one"; then kept="$kept $one"; else report "$2" "$one" "$3"; fi
    done
    functions=$kept
    $1 $functions
}

# nth N WORD...: counting from 0.
nth() {
    shift $(($1 + 1))
    printf '%s' "$1"
}

# A check fails only as the first of a new process, so that no other can be the cause.
run_program() {
    next=0
    while [ $next -lt $(($# * CHECK_COUNT)) ]; do
        limited "$TIMEOUT" $RUN "$work/test" $next
        status=$?
        LC_ALL=C tr -d '\000\r' <"$work/log" | LC_ALL=C grep -E '^(pass|skip) ' >"$work/passed"
        if [ -s "$work/passed" ]; then
            cat "$work/passed"
            next=$((next + $(wc -l <"$work/passed")))
            continue
        fi
        case $status in
        1) reason= ;;
        124) reason="it ran for more than $TIMEOUT s" ;;
        *) reason="it crashed, with status $status" ;;
        esac
        printf 'fail %s %s %s\n' "$(nth $((next / CHECK_COUNT)) "$@")" \
            "$(nth $((next % CHECK_COUNT)) $CHECKS)" "$reason"
        show_log
        next=$((next + 1))
    done
}

# A failure to link is CC's only if it goes away with REF_CC in CC's place.
report_unlinked() {
    mv "$work/log" "$work/first.log"
    if compile_side "$REF_CC" "$1" && link_program "$1"; then
        mv "$work/first.log" "$work/log"
        report fail "$1" 'it did not link (LIBS names runtime libraries)'
    else
        report skip "$1" 'it does not link with REF_CC alone'
    fi
}

check_group() {
    functions=$*
    if sift compile_cc fail 'CC did not compile it' &&
        sift compile_ref skip 'REF_CC did not compile it' && link_program $functions; then
        run_program $functions
    elif [ $# -eq 1 ]; then
        [ -z "$functions" ] || report_unlinked "$1"
    else
        for alone in $functions; do (check_group "$alone"); done
    fi
}

check_all() {
    group='' size=0
    for name; do
        group="$group $name" size=$((size + 1))
        [ $size -lt $GROUP_SIZE ] && continue
        check_group $group
        group='' size=0
    done
    [ $size -eq 0 ] || check_group $group
}

# print_tap PLANNED: from lines of VERDICT FUNCTION CHECK REASON, and comments.
print_tap() {
    LIST=$EXPECTED_FAILURES awk -v planned="$1" '
    BEGIN {
        while ((getline < ENVIRON["LIST"]) > 0) {
            sub(/[#\r].*/, "")
            if (NF > 0) expected[$1 " " $2] = 1
        }
        print "1.." planned
    }
    /^#/ { print; next }
    {
        verdict = $1; name = $2 " " $3
        is_listed = (name in expected) || (($2 " ") in expected)
        sub(/^[^ ]+ [^ ]+ [^ ]+ ?/, "")
        note = verdict == "skip" ? " # SKIP " $0 : is_listed ? " # TODO listed as a failure" : ""
        printf "%s %d - %s%s\n", verdict == "fail" ? "not ok" : "ok", tests + 1, name, note
        if (verdict == "fail" && $0 != "") print "# " $0
        tests++
        count[verdict, verdict != "skip" && is_listed]++
    }
    END {
        printf "# %d passed, %d failed, %d failed as expected, ",
            count["pass", 0], count["fail", 0], count["fail", 1]
        printf "%d passed unexpectedly, %d skipped\n", count["pass", 1], count["skip", 0]
        if (count["fail", 0] > 0) exit 1
        if (tests != planned || count["skip", 0] == planned) exit 2
    }'
}

# Builds and runs a program with no test, and so finds how to link.
set_up() {
    printf '#include "suite/%s"\n' target.h driver.c atomic.c >"$work/driver.c"
    { tool $REF_CC -c "$work/driver.c" -o "$work/driver.o" && compile_ref; } ||
        bail_out "REF_CC ($REF_CC) cannot compile the driver"
    compile_cc || bail_out "CC ($CC) cannot compile suite.h"
    # A compiler that lists a runtime library of its own, as tcc does for va_arg, gets it.
    tool $CC -print-search-dirs
    cc_runtime=$(sed -n '/^libtcc1:$/{n;s/^ *//p;}' "$work/log")
    # An emulator may not find shared libraries, and CC's code may not be position-independent.
    atomic=
    for link_mode in ${RUN:+-static} -no-pie ''; do
        link_program && break
    done
    link_program || bail_out "cannot link the objects of CC ($CC) and REF_CC ($REF_CC)"
    { limited "$TIMEOUT" $RUN "$work/test" 0 && grep -q '^end' "$work/log"; } ||
        bail_out "test programs do not run (RUN is '$RUN')"
    atomic=-latomic
    link_program || atomic=
}

work=
here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd) || exit 2
case $TIMEOUT in 0* | *[!0-9]*) bail_out 'TIMEOUT takes a whole number of seconds' ;; esac
if [ -n "${EXPECTED_FAILURES:-}" ] && [ ! -r "$EXPECTED_FAILURES" ]; then
    bail_out "cannot read $EXPECTED_FAILURES"
fi
: "${EXPECTED_FAILURES:=$here/expected-failures.txt}"
# shellcheck disable=SC2046
[ $# -gt 0 ] || set -- $(grep -v '^#' "$here/functions.txt")
for name; do
    case $name in *[!A-Za-z0-9_]*) bail_out "usage: run.sh [FUNCTION...]" ;; esac
    [ -f "$here/tests/$name.c" ] || bail_out "there is no test of $name"
done

work=$(mktemp -d) || exit 2
trap 'rm -rf "$work"' EXIT
trap 'exit 130' HUP INT TERM PIPE
# shellcheck disable=SC3045
ulimit -c 0 2>/dev/null
ln -s "$here" "$work/suite" || exit 2
set_up
check_all "$@" | print_tap $(($# * CHECK_COUNT))
