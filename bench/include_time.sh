#!/usr/bin/env bash
# The CPU time to compile a file that only includes a header, over that of vulkan.hpp just before: the median of nine.
# Usage: include_time.sh COMPILER [FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."

TIMEFORMAT='%3U %3S'
for _ in $(seq 9); do
    for header in vulkan/vulkan.hpp vk_subgroup/{vk_subgroup,c_api,core}.hpp; do
        echo -n "$header "
        { time "$@" -std=c++20 -Iinclude -c -o /dev/null -x c++ - <<<"#include <$header>"; } 2>&1
    done
done | awk '/^vulkan/ { base = $2 + $3 } { printf "%-28s %.2f times, %.2f s\n", $1, ($2 + $3) / base, $2 + $3 }' |
    sort | awk 'NR % 9 == 5'
