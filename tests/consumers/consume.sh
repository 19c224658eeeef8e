#!/usr/bin/env bash
# Builds examples/first.cpp outside the source tree by one route, and runs it.
# Usage: consume.sh ROUTE VCPKG_PROGRAM
set -euxo pipefail
route=$1 vcpkg_program=$2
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

fetch_content() {
    git -C "$library" init --quiet --initial-branch=main
    git -C "$library" add .
    git -C "$library" -c user.name=test -c user.email=test@example.invalid commit --quiet --message=test
    with_cmake fetch_content "-DVK_SUBGROUP_URL=file://$library"
    grep -q OWN_VULKAN_HEADERS build/compile_commands.json

    # With the program, a shader that needs exactly 32 lanes fails the build, and both simulating commands work.
    glslangValidator --quiet --target-env vulkan1.1 -o first.spv "$root/examples/shaders/first.comp"
    cmake -S . -B checked -G Ninja "-DVK_SUBGROUP_URL=file://$library" -DVK_SUBGROUP_BUILD_CLI=ON
    if cmake --build checked --parallel 1 --target shaders >log; then return 1; fi
    grep "^first.spv passes .* on [0-9]* of [0-9]* devices" log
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
test "$(VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation build/app 2>&1)" = "The pipeline runs 8 full subgroups of 8 lanes on llvmpipe."

# The library brought nothing to build, no warning flag and no loader.
if [[ -f build/compile_commands.json ]]; then
    test "$(grep -c '"file":' build/compile_commands.json)" = 1
    if grep -E -- '-W(all|extra|conversion|error)' build/compile_commands.json; then exit 1; fi
    if ninja -C build -t commands app | grep -E 'libvulkan|-lvulkan'; then exit 1; fi
fi
