#!/usr/bin/env bash
# Installs the built tree, and builds a project against it with claims that hold and claims that do not.
# Usage: projects.sh PROJECT BUILD_FOLDER VULKAN_PREFIX
set -euo pipefail
project=$1 tree=$2 stack=$3
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cmake --install "$tree" --prefix prefix >/dev/null
export CMAKE_PREFIX_PATH=$work/prefix:$stack PKG_CONFIG_PATH=$work/prefix/share/pkgconfig PATH=$work/prefix/bin:$PATH

expect() { # passes|fails PATTERN COMMAND...
    local seen=passes
    "${@:3}" >log 2>&1 || seen=fails
    [[ $seen == "$1" ]] && tr -s ' \n' ' ' <log | grep -qE -- "$2" && return
    echo "Expected that \`${*:3}\` $1 with \"$2\". It $seen:"
    cat log
    return 1
}

cmake_function() {
    configure() { cmake -S "$here/consumer" -B build -G Ninja "-DOPTIONS=$1" "-DGPUS=$2"; }
    build() { configure "$@" && cmake --build build; }
    expect passes "on 1 of 1 device" build "--size;32..64" "one device.json"
    expect fails "on 1 of 2 devices.*1 rejected.*Wide GPU" build "--size;32" "one device.json;nvidia"
    expect fails "Nothing follows REQUEST" configure "" nvidia
    expect fails "Nothing follows DEVICES" configure --any ""
    cat >quoted.cmake <<END
include("$here/../../cmake/vk-subgroup-check.cmake")
vk_subgroup_check(name SHADERS sum.spv DEVICES "\${TYPO}")
END
    expect fails "An argument is empty" cmake -P quoted.cmake
}

# The example with a manifest, in a folder whose name has a space.
manifest() { # CONFIGURE_COMMAND...
    local source="my project"
    cp -r "$here/../../examples/manifest" "$source"
    expect passes "" "$@"
    expect passes "2 of 2 shaders pass" ninja -C build
    expect passes "^The pipeline has workgroups of 256. $" env -C build LP_NATIVE_VECTOR_WIDTH=512 ./sums
    expect passes "^Falling back.* workgroups of 128. $" env -C build LP_NATIVE_VECTOR_WIDTH=256 ./sums

    expect passes "2 of 2 shaders pass" ninja -C build
    if grep -E 'main\.cpp|erif' log; then return 1; fi # Nothing changed, so nothing is verified or compiled again.

    with_edit() { # FILE SED_SCRIPT
        cp "$here/../../examples/manifest/"{shaders.toml,sum.comp} "$source"
        sed -i "$2" "$source/$1"
        ninja -C build
    }
    expect fails "is wrong somewhere in 4\.\.128" with_edit shaders.toml 's/16\.\.128/4..128/'
    expect fails "Rejected on .*appleA12" with_edit shaders.toml '/^fallback/d'
    expect fails "is wrong somewhere in 16" with_edit sum.comp 's/256/1024/'
}

case $project in
cmake-function) cmake_function ;;
manifest-cmake) manifest cmake -S "my project" -B build -G Ninja ;;
manifest-meson) manifest meson setup build "my project" --buildtype=plain ;;
*) exit 2 ;;
esac
