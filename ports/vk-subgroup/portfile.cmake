get_filename_component(SOURCE_PATH "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
set(VCPKG_BUILD_TYPE release) # Header-only.

vcpkg_cmake_configure(
  SOURCE_PATH "${SOURCE_PATH}"
  OPTIONS -DVK_SUBGROUP_BUILD_CLI=OFF -DVK_SUBGROUP_BUILD_EXAMPLES=OFF -DVK_SUBGROUP_BUILD_TESTS=OFF)
vcpkg_cmake_install()
vcpkg_cmake_config_fixup(CONFIG_PATH share/cmake/vk-subgroup)
vcpkg_install_copyright(FILE_LIST "${SOURCE_PATH}/LICENSE")
