# The simulated Vulkan driver, and the sources of `vk-subgroup run` that depend on it.

vk_subgroup_part(protocol protocol.cpp)
target_link_libraries(vk-subgroup-protocol PUBLIC vk-subgroup-report)

add_library(vk-subgroup-driver MODULE capture.cpp execution.cpp reporter.cpp loader_interface.cpp simulated_device.cpp
  chapters/command_buffers.cpp chapters/copy_commands.cpp chapters/debugging.cpp chapters/descriptor_binding.cpp
  chapters/descriptor_sets.cpp chapters/devices_and_queues.cpp chapters/dispatching_commands.cpp
  chapters/private_data.cpp
  chapters/extensions.cpp chapters/features.cpp chapters/initialization.cpp chapters/limits.cpp
  chapters/memory_allocation.cpp chapters/pipelines.cpp chapters/queries.cpp chapters/resource_creation.cpp
  images.cpp chapters/clears_and_blits.cpp chapters/formats.cpp chapters/samplers.cpp
  chapters/synchronization.cpp chapters/unsupported.cpp)
target_link_libraries(vk-subgroup-driver PRIVATE vk-subgroup vk-subgroup-protocol vk-subgroup-simulator fmt::fmt Threads::Threads)
set_target_properties(vk-subgroup-driver PROPERTIES UNITY_GROUP_OF_chapters driver)
target_include_directories(vk-subgroup-driver PRIVATE .)
target_compile_definitions(vk-subgroup-driver PRIVATE VK_NO_PROTOTYPES
  "DRIVER_VERSION=VK_MAKE_API_VERSION(0, ${PROJECT_VERSION_MAJOR}, ${PROJECT_VERSION_MINOR}, ${PROJECT_VERSION_PATCH})")
# nodelete keeps the driver loaded after an instance is destroyed, so that it remembers what it has already reported.
target_link_options(vk-subgroup-driver PRIVATE
  "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map" -Wl,-z,nodelete -Wl,--no-undefined)

foreach(target vk-subgroup-protocol vk-subgroup-driver)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # The driver's initializers of Vulkan structs leave most members zero on purpose.
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endforeach()

# The driver's JSON manifest names the library by a relative path. The program finds the manifest beside itself or, once
# installed, in a private folder. No loader searches there, so other programs do not see the simulated GPU.
set_target_properties(vk-subgroup-driver PROPERTIES
  OUTPUT_NAME vk_subgroup_icd LIBRARY_OUTPUT_DIRECTORY "$<TARGET_FILE_DIR:vk-subgroup-cli>")
set(manifest "$<TARGET_FILE_DIR:vk-subgroup-driver>/vk_subgroup_icd.json")
file(GENERATE OUTPUT "${manifest}" INPUT vk_subgroup_icd.json.in)
file(RELATIVE_PATH installed "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/vk-subgroup")
target_compile_definitions(vk-subgroup-cli PRIVATE "INSTALLED_DRIVER_FOLDER=\"${installed}\"")
if(VK_SUBGROUP_INSTALL)
  install(TARGETS vk-subgroup-driver DESTINATION "${CMAKE_INSTALL_LIBDIR}/vk-subgroup")
  install(FILES "${manifest}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/vk-subgroup")
endif()

target_sources(vk-subgroup-cli PRIVATE ../cli/run/case_folder.cpp ../cli/run/cases.cpp
  ../cli/run/command.cpp ../cli/run/inbox.cpp ../cli/run/process.cpp ../cli/run/results.cpp
  ../cli/run/results_json.cpp ../cli/run/results_text.cpp)
set_property(SOURCE ../cli/main.cpp TARGET_DIRECTORY vk-subgroup-cli APPEND PROPERTY COMPILE_DEFINITIONS HAS_DRIVER)
target_link_libraries(vk-subgroup-cli PRIVATE vk-subgroup-protocol vk-subgroup-simulator)
add_dependencies(vk-subgroup-cli vk-subgroup-driver)
