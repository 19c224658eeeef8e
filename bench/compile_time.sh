#!/usr/bin/env bash
# The CPU time to compile each form of one_pipeline.cpp, over that of the form without the library just before it.
# Each figure is the median of five.
# Usage: compile_time.sh COMPILER [FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."

TIMEFORMAT='%3U %3S'
for _ in $(seq 5); do
    for form in WITHOUT INCLUDE_CORE INCLUDE_ALL CALL_BUILD; do
        echo -n "$form "
        { time "$@" -std=c++20 -Iinclude "-D$form" -c -o /dev/null bench/one_pipeline.cpp; } 2>&1
    done
done | awk '/^WITHOUT/ { base = $2 + $3 } { printf "%-13s %.2f times, %.2f s\n", $1, ($2 + $3) / base, $2 + $3 }' |
    sort | awk 'NR % 5 == 3'
