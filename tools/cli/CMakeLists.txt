find_package(CLI11 2.1 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

add_executable(vk-subgroup-cli main.cpp
  check/check_json.cpp check/check_summary.cpp check/check_text.cpp check/command.cpp check/coverage.cpp
  check/judge.cpp check/request_header.cpp
  info/command.cpp info/device_json.cpp info/device_text.cpp
  input/claim.cpp input/manifest.cpp input/shader_file.cpp input/verify_options.cpp
  verify/command.cpp verify/many_shaders.cpp
  verify/buffers.cpp verify/compare.cpp verify/json_report.cpp verify/push_constants.cpp verify/settings.cpp
  verify/sweep.cpp verify/text_report.cpp verify/verification.cpp verify/workers.cpp verify/workload.cpp)
add_executable(vk-subgroup::vk-subgroup-cli ALIAS vk-subgroup-cli)
set_target_properties(vk-subgroup-cli PROPERTIES OUTPUT_NAME vk-subgroup)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "PROGRAM_VERSION=\"${PROJECT_VERSION}\"")
# These walk whole buffers, so they are optimized in every configuration, as the simulator is.
set_source_files_properties(verify/buffers.cpp verify/compare.cpp PROPERTIES COMPILE_OPTIONS -O2)
target_link_libraries(vk-subgroup-cli PRIVATE
  vk-subgroup-devices vk-subgroup-simulator CLI11::CLI11 Threads::Threads tomlplusplus::tomlplusplus)
