# shellcheck shell=bash
# What the benchmarks share: the program, a scratch folder, and ways to time a command.
crosscall=${CROSSCALL:-$(dirname "$0")/../build/crosscall}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# Runs a command that may have findings.
quietly() {
    "$@" >"$work/stdout" 2>"$work/log" || [ $? -eq 1 ] || { cat "$work/log" >&2 && exit 1; }
}

# Prints its seconds on the clock, its CPU seconds, and the kilobytes of its largest process.
measure() {
    rm -rf "$work/out"
    quietly env time --quiet -f '%e %U %S %M' -o "$work/time" "$@"
    awk '{ print $1, $2 + $3, $4 }' "$work/time"
}

wall() { measure "$@" | cut -d' ' -f1; }
cpu() { measure "$@" | cut -d' ' -f2; }

median() {
    sort -g | awk '{ all[NR] = $1 } END { print all[int((NR + 1) / 2)] }'
}

# The median of what a command prints, after a run that warms the caches.
typical() {
    "$@" >"$work/warm"
    for _ in 1 2 3; do "$@"; done | median
}

# Prints a line of the results: a label, a format and an expression.
figure() {
    awk -v label="$1" "BEGIN { printf \"%-62s $2\\n\", label, $3 }"
}

# Writes a header of random signatures, and prints its path. Further options go to gen.
header_of() {
    "$crosscall" gen --count "$1" --seed "${SEED:-1}" "${@:2}" >"$work/$1.h"
    echo "$work/$1.h"
}
