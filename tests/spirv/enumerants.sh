#!/usr/bin/env bash
# Holds the reader's numbers against Khronos's spirv.h.
# Usage: enumerants.sh ENUMERANTS_HPP SPIRV_H
set -euo pipefail
ours=$1 theirs=$2

checked=0
absent=()
while read -r name number; do
    if ! grep -q " Spv$name = " "$theirs"; then
        absent+=("$name")
    elif grep -q " Spv$name = $number,$" "$theirs"; then
        checked=$((checked + 1))
    else
        echo "$name is not $number"
        exit 1
    fi
done < <(sed -nE 's/^ +([A-Za-z0-9]+) = ([0-9]+),$/\1 \2/p' "$ours")

echo "$checked numbers agree. Newer than this spirv.h: ${absent[*]:-none}"
# A spirv.h that has the newest of them must have them all.
if grep -q SpvOpHitObjectTraceRayEXT "$theirs"; then test ${#absent[@]} -eq 0; fi
test $((checked + ${#absent[@]})) -eq "$(grep -c '^ .* = ' "$ours")"
test $checked -gt ${#absent[@]}
