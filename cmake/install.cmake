include(CMakePackageConfigHelpers)
set(package_dir "${CMAKE_INSTALL_DATADIR}/cmake/vk-subgroup")

install(DIRECTORY include/ TYPE INCLUDE)
install(TARGETS vk-subgroup EXPORT vk-subgroup-targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(EXPORT vk-subgroup-targets NAMESPACE vk-subgroup:: DESTINATION "${package_dir}")
write_basic_package_version_file(vk-subgroup-config-version.cmake COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(FILES cmake/vk-subgroup-config.cmake cmake/vk-subgroup-check.cmake cmake/vk-subgroup-vulkan-headers.cmake
              "${PROJECT_BINARY_DIR}/vk-subgroup-config-version.cmake" DESTINATION "${package_dir}")

if(VK_SUBGROUP_BUILD_CLI AND NOT VK_SUBGROUP_PREBUILT_TOOLS)
  install(TARGETS vk-subgroup-cli EXPORT vk-subgroup-cli-targets)
  install(EXPORT vk-subgroup-cli-targets NAMESPACE vk-subgroup:: DESTINATION "${package_dir}")
endif()

file(RELATIVE_PATH include_from_pkgconfig "${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(cmake/vk-subgroup.pc.in vk-subgroup.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/vk-subgroup.pc" DESTINATION "${CMAKE_INSTALL_DATADIR}/pkgconfig")
