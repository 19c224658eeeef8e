#!/usr/bin/env bash
# Times each kernel on lavapipe, and through the simulator's driver at 8, 32 and 128 lanes. Fails if the results differ.
# Usage: bench/simulator/speed.sh BUILD_FOLDER LAVAPIPE_MANIFEST [KERNEL]
# The build needs -DVK_SUBGROUP_BUILD_BENCHMARKS=ON.
set -euo pipefail
kernels=("$1/bench/simulator/simulator-kernels" "${@:3}")

simulated() { VK_DRIVER_FILES=$1/tools/cli/vk_subgroup_icd.json VK_SUBGROUP_DEVICE=$2 "${kernels[@]}"; }

# One after another, and lavapipe on one thread, so that none of them waits for a core or spins.
results=("$(VK_DRIVER_FILES=$2 LP_NUM_THREADS=1 LP_NATIVE_VECTOR_WIDTH=256 "${kernels[@]}")")
for size in 8 32 128; do results+=("$(simulated "$1" $size)"); done

paste <(echo "${results[0]}") <(echo "${results[1]}") <(echo "${results[2]}") <(echo "${results[3]}") | awk '
    BEGIN { printf "%-16s %12s %9s %9s %9s\n", "Kernel", "lavapipe, ms", "8 lanes", "32 lanes", "128 lanes" }
    {
        printf "%-16s %12.1f", $1, 1000 * $2
        for (i = 1; i <= 3; ++i) {
            printf " %8.1fx", $(3 * i + 2) / $2
            logs[i] += log($(3 * i + 2) / $2)
            if (!($(3 * i + 3) / $3 > 0.999 && $(3 * i + 3) / $3 < 1.001)) differs = differs " " $1
        }
        printf "\n"
    }
    END {
        printf "%-29s %8.1fx %8.1fx %8.1fx\n", "Geometric mean", exp(logs[1] / NR), exp(logs[2] / NR), exp(logs[3] / NR)
        if (differs) { print "The results differ:" differs; exit 1 }
    }'
