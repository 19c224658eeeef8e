#!/usr/bin/env bash
# The CPU time to compile a file that only includes a header, beside vulkan.hpp: the best of nine interleaved rounds.
# Usage: include_time.sh COMPILER [FLAG...]
set -euo pipefail
cd "$(dirname "$0")/.."

TIMEFORMAT='%3U %3S'
for _ in $(seq 9); do
    for header in vulkan/vulkan.hpp vk_subgroup/vk_subgroup.hpp vk_subgroup/core.hpp; do
        echo -n "$header "
        { time "$@" -std=c++20 -Iinclude -c -o /dev/null -x c++ - <<<"#include <$header>"; } 2>&1
    done
done | awk '
    !($1 in best) || $2 + $3 < best[$1] { best[$1] = $2 + $3 }
    END { for (header in best) printf "%-28s %5.2f s %5.2f times\n", header, best[header], best[header] / best["vulkan/vulkan.hpp"] }'
