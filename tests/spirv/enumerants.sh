#!/usr/bin/env bash
# Holds the library's SPIR-V numbers against Khronos's spirv.h.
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
done < <(grep -oE '\b[A-Z]\w+ = [0-9]+\b' "$ours" | tr -d =)

echo "$checked numbers agree. Newer than this spirv.h: ${absent[*]:-none}"
# A spirv.h of Vulkan 1.4.341's time lacks only the three newest matrix capabilities.
if grep -q SpvOpHitObjectTraceRayEXT "$theirs"; then
    if printf '%s\n' "${absent[@]}" | grep -vE '^$|Matrix(ConversionsEXT|GetCoordinateEXT|DecodeVectorNV)$'; then exit 1; fi
fi
test $((checked + ${#absent[@]})) -eq "$(grep -v MagicNumber "$ours" | grep -o ' = ' | wc -l)"
test $checked -gt ${#absent[@]}
