#!/usr/bin/env bash
# Times a whole `verify` of a tree sum over 2^18 numbers against one run in Oclgrind and one on lavapipe.
# Usage: bench/verify/speed.sh BUILD_FOLDER    (configured with -DVK_SUBGROUP_BUILD_BENCHMARKS=ON)
# Needs the packages oclgrind and time.
set -euo pipefail
build=$(realpath "$1")
cd "$(dirname "$0")"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

cpu_seconds() {
    /usr/bin/time --format '%U %S' --output "$work/time" "$@" >"$work/output" && awk '{ print $1 + $2 }' "$work/time"
}

glslangValidator --quiet --target-env vulkan1.1 tree_sum.comp -o "$work/tree_sum.spv"
ours=$(cpu_seconds "$build/tools/cli/vk-subgroup" verify "$work/tree_sum.spv" --groups 1024 \
    --buffer 0=random:1048576 --buffer 1=zero:4096 --json)
runs=$(grep -o '"size":' "$work/output" | wc -l)
oclgrind=$(cpu_seconds oclgrind-kernel --data-races --uninitialized tree_sum.sim)
lavapipe=$("$build/bench/verify/tree-sum-dispatch")
awk -v ours="$ours" -v runs="$runs" -v oclgrind="$oclgrind" -v lavapipe="$lavapipe" 'BEGIN {
    printf "verify, %d runs:    %.2f s of CPU\n", runs, ours
    printf "Oclgrind, one run:  %.2f s, which is %.1f times all of verify\n", oclgrind, oclgrind / ours
    printf "lavapipe, one run:  %.4f s; a run of verify takes %.0f times that\n", lavapipe, ours / runs / lavapipe
    exit ours >= oclgrind
}'
