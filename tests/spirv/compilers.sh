#!/usr/bin/env bash
# Compiles each file of shaders/ in every way, and holds what the reader finds against two judges: the workgroup size
# against spirv-opt, which freezes and folds the same constants, and the rest against the file's "needs:" line.
# Usage: compilers.sh DESCRIBE_SHADER FOLDER_OF_TOOLS SUBFOLDER_OF_SHADERS
set -euo pipefail
describe=$1
PATH=$2:$PATH
cd "$(dirname "$0")/shaders"
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

compile() { # SOURCE ENVIRONMENT WAY
    local options=()
    case $1 in
    *.spvasm) spirv-as --target-env "$2" "$1" -o "$work/shader.spv" && return ;;
    *.hlsl) options=(-D -e main -S comp) ;;
    esac
    case $3 in
    plain) options+=(-Od) ;;
    debug) options+=(-g) ;;
    source-level-debug) options+=(-gVS) ;;
    esac
    glslangValidator --quiet --target-env "$2" "${options[@]}" "$1" -o "$work/shader.spv"
    if [[ $3 == optimized ]]; then spirv-opt -O "$work/shader.spv" -o "$work/shader.spv"; fi
}

folded_workgroup() { # ID:VALUE...
    local values=()
    if (($#)); then values=(--set-spec-const-default-value "$*"); fi
    spirv-opt --skip-validation "${values[@]}" --freeze-spec-const --fold-spec-const-op-composite "$work/shader.spv" -o - |
        spirv-dis --raw-id - | awk '
        $3 == "OpConstant" { value[$1] = $5 }
        $3 == "OpConstantComposite" { parts[$1] = $5 " " $6 " " $7 }
        $1 == "OpDecorate" && $4 == "WorkgroupSize" { builtIn = $2 }
        $3 == "LocalSize" { literals = $4 "x" $5 "x" $6 }
        $3 == "LocalSizeId" { ids = $4 " " $5 " " $6 }
        END {
            if (split(builtIn ? parts[builtIn] : ids, id)) print value[id[1]] "x" value[id[2]] "x" value[id[3]]
            else print literals ? literals : "0x0x0"
        }'
}

sources=("$3"/*.*)
if [[ $3 == recent ]] && glslangValidator --version | grep -qE '^Glslang Version: [0-9]+:1[0-3]\.'; then
    echo "Skipped: this glslang is too old for" "${sources[@]}"
    exit 77
fi

compared=0
for source in "${sources[@]}"; do
    needs=$(sed -nE 's/^(\/\/|;) needs: //p' "$source")
    for minor in $(seq "$(sed -nE 's/^(\/\/|;) from Vulkan 1\.//p' "$source" | grep . || echo 1)" 3); do
        for way in plain optimized debug source-level-debug; do
            compile "$source" "vulkan1.$minor" $way
            for constants in "" "0:24 1:3 2:5"; do
                # shellcheck disable=SC2086
                found=$("$describe" "$work/shader.spv" $constants) expected="$(folded_workgroup $constants) $needs"
                if [[ $found != "$expected" ]]; then
                    echo "$source for Vulkan 1.$minor, $way, constants '$constants': found '$found', not '$expected'"
                    exit 1
                fi
                compared=$((compared + 1))
            done
        done
    done
done
echo "$compared readings agree."
