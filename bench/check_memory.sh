#!/usr/bin/env bash
# The peak memory of `check` for 1,000 shaders on 3,487 devices. It fails above 200 MB. It needs GNU time.
# Usage: check_memory.sh PROGRAM SHADER [DEVICES]
# Without DEVICES, it makes devices of which no two are alike, which is the costliest case.
set -euo pipefail
program=$1 shader=$2
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
devices=${3:-$work/devices.json}

profiles='' blocks=''
for ((index = 0; index < 3487; ++index)); do
    profiles+=",\"gpu$index\": {\"api-version\": \"1.1.0\", \"capabilities\": [\"gpu$index\"]}"
    blocks+=",\"gpu$index\": {\"properties\": {
        \"VkPhysicalDeviceProperties\": {\"vendorID\": $index, \"limits\": {\"maxComputeSharedMemorySize\": 32768,
            \"maxComputeWorkGroupInvocations\": 1024, \"maxComputeWorkGroupSize\": [1024, 1024, 64]}},
        \"VkPhysicalDeviceSubgroupProperties\": {\"subgroupSize\": $((8 << index % 4)), \"supportedStages\": 32,
            \"supportedOperations\": 255}}}"
done
echo "{\"profiles\": {${profiles#,}}, \"capabilities\": {${blocks#,}}}" >"$work/devices.json"
for ((index = 0; index < 1000; ++index)); do cp "$shader" "$work/$index.spv"; done

measure() { # NAME OPTION...
    lines=$( (/usr/bin/time --quiet --output="$work/cost" --format='%M %U %S' \
        "$program" check "$work"/*.spv --size 32 --devices "$devices" "${@:2}" || (($? == 1))) | wc -l)
    read -r kibibytes user system <"$work/cost"
    echo "$1: $lines lines, $((kibibytes * 1024 / 1000000)) MB at the peak, $user s user and $system s system."
    ((kibibytes * 1024 < 200000000))
}
measure Text
measure JSON --json
