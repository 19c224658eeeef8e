#!/usr/bin/env bash
# Builds examples/first.cpp outside the source tree by one route, and runs it.
# Usage: consume.sh ROUTE VCPKG_PROGRAM VK_SUBGROUP_PROGRAM
set -euxo pipefail
route=$1 vcpkg_program=$2 built_program=$3
projects=$(cd "$(dirname "$0")" && pwd)
root=$projects/../..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

library=$work/vk-subgroup
mkdir "$library"
cp -r "$root"/{CMakeLists.txt,LICENSE,meson.build,meson_options.txt,version.txt} \
    "$root"/{cmake,examples,include,ports,tests,tools} "$library"
cp "$root/examples/first.cpp" .
glslangValidator --quiet --target-env vulkan1.1 -x -o first.comp.inc "$root/examples/shaders/first.comp"

with_cmake() { # PROJECT OPTION...
    cp "$projects/$1/CMakeLists.txt" .
    cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "${@:2}"
    cmake --build build
}

with_meson() {
    cp "$projects/meson/meson.build" .
    meson setup build --wrap-mode=nodownload --warnlevel=0
    meson compile -C build
}

# Installs and then moves the package, which must not mind.
install_with_cmake() {
    cmake -S "$library" -B library-build -G Ninja -DVK_SUBGROUP_BUILD_{CLI,EXAMPLES,TESTS}=OFF -DCMAKE_INSTALL_PREFIX="$work/old"
    cmake --install library-build
    mv old prefix
    rm -r "$library" library-build
}

copy() {
    mkdir build third_party
    cp -r "$library/include/vk_subgroup" third_party
    c++ -std=c++20 -Ithird_party first.cpp -o build/app
}

commit_library() {
    git -C "$library" init --quiet --initial-branch=main
    git -C "$library" add .
    git -C "$library" -c user.name=test -c user.email=test@example.invalid commit --quiet --message=test
}

# The README's first example, from nothing but its text.
readme() {
    block() { awk -v fence="\`\`\`$1" '/^## A whole/ { ready = 1 } ready && $0 == fence { on = 1; next } on && /^```/ { exit } on' "$root/README.md"; }
    commit_library
    rm first.comp.inc
    block cpp >first.cpp
    block glsl >first.comp
    block cmake >CMakeLists.txt
    cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DVK_SUBGROUP_URL=$library"
    cmake --build build
}

# A project that fetches the library and installs a target that links to it, and then a user of that project.
export_set() {
    commit_library
    cmake -S "$projects/export_set" -B engine -G Ninja "-DVK_SUBGROUP_URL=$library"
    cmake --install engine --prefix prefix
    rm -rf "$library" engine
    sed 's/vk-subgroup::vk-subgroup/engine::engine/; s/find_package(vk-subgroup/find_package(engine/' \
        "$projects/find_package/CMakeLists.txt" >CMakeLists.txt
    cmake -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "-DCMAKE_PREFIX_PATH=$work/prefix"
    cmake --build build
}

fetch_content() {
    commit_library
    with_cmake fetch_content "-DVK_SUBGROUP_URL=file://$library"
    grep -q OWN_VULKAN_HEADERS build/compile_commands.json

    glslangValidator --quiet --target-env vulkan1.1 -o first.spv "$root/examples/shaders/sized.comp"
    configure() { cmake -S . -B checked -G Ninja "-DVK_SUBGROUP_URL=file://$library" -DWITH_CHECK=ON "$@"; }
    needs_32_lanes_and_fails() {
        if cmake --build checked --parallel 1 --target shaders >log; then return 1; fi
        grep "^first.spv passes .* on [0-9]* of [0-9]* devices" log
    }

    # Without the tools, the check says how to get a program of its version, and takes one from the path.
    printf '#!/bin/sh\necho 0.2.0\n' >older
    chmod +x older
    for unfit in absent older; do
        if configure "-DVK_SUBGROUP_PROGRAM=$work/$unfit" 2>log; then return 1; fi
        grep scripts/install-program log
    done
    PATH=$(dirname "$built_program"):$PATH configure
    needs_32_lanes_and_fails

    # With them, both simulating commands work too.
    configure -DVK_SUBGROUP_BUILD_CLI=ON
    needs_32_lanes_and_fails
    local program=checked/_deps/vk-subgroup-build/tools/cli/vk-subgroup
    glslangValidator --quiet --target-env vulkan1.1 -o sum.spv "$root/examples/shaders/faulty_sum.comp"
    "$program" verify sum.spv --size 32..128
    "$program" run --device amdGcn -- "$program" probe
}

find_package() {
    install_with_cmake
    # No library can be found at all, as on a machine that has Vulkan's headers and no loader.
    with_cmake find_package "-DCMAKE_PREFIX_PATH=$work/prefix" "-DCMAKE_FIND_ROOT_PATH=$work/nothing" \
        -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY
}

pkg_config() {
    install_with_cmake
    export PKG_CONFIG_PATH=$work/prefix/share/pkgconfig
    pkg-config --exact-version="$(<"$root/version.txt")" vk-subgroup
    mkdir build
    # shellcheck disable=SC2046
    c++ -std=c++20 $(pkg-config --cflags vk-subgroup) first.cpp -o build/app
}

meson_subproject() {
    mkdir subprojects
    mv "$library" subprojects
    with_meson
}

meson_install() {
    meson setup library-build "$library" --prefix="$work/prefix" --buildtype=plain --werror
    meson test -C library-build --print-errorlogs
    meson install -C library-build
    rm -r "$library" library-build
    export PKG_CONFIG_PATH=$work/prefix/share/pkgconfig
    pkg-config --exact-version="$(<"$root/version.txt")" vk-subgroup
    with_meson
}

# conda-forge's vcpkg has its program in bin/, and the toolchain file looks for it in the root.
vcpkg() {
    export VCPKG_ROOT=${vcpkg_program%/bin/vcpkg}/share/vcpkg VCPKG_DOWNLOADS=$work
    export VCPKG_DISABLE_METRICS=1 VCPKG_FORCE_SYSTEM_BINARIES=1 VCPKG_BINARY_SOURCES=clear
    ln -sf "$vcpkg_program" "$VCPKG_ROOT/vcpkg"
    cp "$projects/vcpkg/vcpkg.json" .
    with_cmake find_package "-DCMAKE_TOOLCHAIN_FILE=$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
        "-DVCPKG_OVERLAY_PORTS=$library/ports;$projects/vcpkg/overlay" \
        "-DVCPKG_INSTALL_OPTIONS=--no-downloads;--x-buildtrees-root=$work/trees;--x-packages-root=$work/packages"
}

"$route"
VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation build/app >output 2>&1
test "$(cat output)" = 'The pipeline runs subgroups of 8'

# The library brought nothing to build, no warning flag and no loader.
if [[ -f build/compile_commands.json ]]; then
    test "$(grep -c '"file":' build/compile_commands.json)" = 1
    if grep -E -- '-W(all|extra|conversion|error)' build/compile_commands.json; then exit 1; fi
    if ninja -C build -t commands app | grep -E 'libvulkan|-lvulkan'; then exit 1; fi
fi
