#!/usr/bin/env bash
# Compiles must_not_compile.txt once. Exactly the marked lines must fail, each with its own diagnostic.
# Usage: must_not_compile.sh COMPILER FLAG...
set -euo pipefail
cd "$(dirname "$0")"
source=must_not_compile.txt
# Old headers have no shader objects, so the lines under that #ifdef cannot fail.
objects=$("$@" -dM -E -include vulkan/vulkan_core.h -x c++ /dev/null | grep -c 'define VK_EXT_shader_object ' || true)

{ LC_ALL=C "$@" -std=c++20 -fsyntax-only -Werror=unused-result -x c++ $source 2>&1 || true; } |
    awk -v source=$source -v objects="$objects" '
    NR == FNR && /^#(ifdef|endif)/ { skips = /^#ifdef/ && !objects }
    NR == FNR { if (!skips && split($0, parts, "// fails: ") == 2) expected[FNR] = parts[2]; next }
    index($0, source ":") == 1 { split($0, place, ":"); line = place[2] + 0 }
    /error: / { failed[line] = 1 }
    !/\/\/ fails: / { said[line] = said[line] $0 "\n" }
    END {
        for (line in failed) if (!(line in expected)) { print "Line " line " must compile:\n" said[line]; wrong = 1 }
        for (line in expected) {
            if (line in failed && index(said[line], expected[line])) ++right
            else { print "Line " line " must fail with: " expected[line] "\n" said[line]; wrong = 1 }
        }
        print right + 0 " mistakes are refused with their diagnostics."
        exit wrong || !right
    }' $source -
