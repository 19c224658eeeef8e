find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

# The program opens the Vulkan loader at run time, and only for the local devices, so it does not link it.
add_executable(vk-subgroup-cli main.cpp
  commands/check.cpp commands/info_probe.cpp commands/verify.cpp commands/verify_manifest.cpp
  devices/coverage.cpp devices/description.cpp devices/device_file.cpp devices/facts.cpp devices/fleet.cpp
  devices/json_facts.cpp devices/json_profiles.cpp devices/json_report.cpp devices/judge.cpp
  devices/local_devices.cpp devices/reference_devices.cpp
  input/claim.cpp input/files.cpp input/manifest.cpp input/shader_file.cpp
  output/check_summary.cpp output/check_text.cpp output/device_text.cpp output/failure.cpp output/json_output.cpp
  output/request_header.cpp output/terminal.cpp
  verify/buffers.cpp verify/compare.cpp verify/json_report.cpp verify/push_constants.cpp verify/settings.cpp
  verify/sweep.cpp verify/text_report.cpp verify/verification.cpp verify/workers.cpp verify/workload.cpp)
add_executable(vk-subgroup::vk-subgroup-cli ALIAS vk-subgroup-cli)
set_target_properties(vk-subgroup-cli PROPERTIES OUTPUT_NAME vk-subgroup)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "PROGRAM_VERSION=\"${PROJECT_VERSION}\"")
# These walk whole buffers, so they are optimized in every configuration, as the simulator is.
set_source_files_properties(verify/buffers.cpp verify/compare.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_include_directories(vk-subgroup-cli PRIVATE .)
target_link_libraries(vk-subgroup-cli PRIVATE
  vk-subgroup vk-subgroup-simulator ${CMAKE_DL_LIBS} CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads
  tomlplusplus::tomlplusplus)
