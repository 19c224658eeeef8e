#!/usr/bin/env bash
# The lines of each code snippet in the docs stand, in order, in one file that the tests build. The reference names
# every error code, and every link leads somewhere.
set -euo pipefail
cd "$(dirname "$0")/.."

mapfile -t sources < <(find examples tests -name '*.[ch]pp' -o -name '*.comp' -o -name CMakeLists.txt -o -name meson.build)
awk '
    { gsub(/[ \t]+/, "") }
    FILENAME == "README.md" && /^```cmake$/ { next } # consumer.readme builds it from the text itself.
    FILENAME !~ /\.md$/ { text[FILENAME] = text[FILENAME] "\n" $0 "\n"; next }
    /^```(cpp|glsl|cmake|meson)$/ { count = 0; start = FNR; next }
    start && !/^```/ { if ($0 != "") lines[++count] = $0; next }
    start {
        found = 0
        for (file in text) {
            rest = text[file]
            for (line = 1; line <= count && (at = index(rest, "\n" lines[line] "\n")); ++line) rest = substr(rest, at + 1)
            if (line > count) found = 1
        }
        if (found) ++snippets
        else { print FILENAME ":" start ": this snippet is in no compiled file"; wrong = 1 }
        start = 0
    }
    END { print snippets + 0 " snippets are compiled."; exit wrong || !snippets }' "${sources[@]}" README.md docs/*.md

sed -n '/^enum class ErrorCode/,/^};/p' include/vk_subgroup/core/error.hpp | grep -oE '\be[A-Z]\w+' | while read -r code; do
    grep -q "^|.* \`$code\`.* |" docs/reference.md || { echo "docs/reference.md lacks $code" && exit 1; }
done

for page in README.md CHANGELOG.md docs/*.md; do
    { grep -oE '\]\([^):]+\)' "$page" || true; } | tr -d '])(' | while IFS='#' read -r file anchor; do
        target=$page
        [[ -z $file ]] || target=$(dirname "$page")/$file
        [[ -e $target ]] || { echo "$page links to $file, which does not exist" && exit 1; }
        [[ -z $anchor ]] || sed -nE 's/^#+ //p' "$target" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-' | grep -xF -- "$anchor" >/dev/null ||
            { echo "$page links to $file#$anchor, which is no heading" && exit 1; }
    done
done
