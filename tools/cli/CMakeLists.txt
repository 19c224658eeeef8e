find_package(CLI11 2.1 REQUIRED)
find_package(tomlplusplus 3.3 REQUIRED)

add_executable(vk-subgroup-cli main.cpp
  check/check_json.cpp check/check_summary.cpp check/check_text.cpp check/command.cpp check/checker.cpp
  check/judge.cpp check/request_header.cpp
  emulate/command.cpp
  info/command.cpp
  input/claim.cpp input/manifest.cpp input/shader_file.cpp input/verify_options.cpp
  verify/advice.cpp verify/command.cpp verify/job.cpp verify/json_report.cpp verify/many_shaders.cpp
  verify/one_shader.cpp verify/text_report.cpp)
add_executable(vk-subgroup::vk-subgroup-cli ALIAS vk-subgroup-cli)
set_target_properties(vk-subgroup-cli PROPERTIES OUTPUT_NAME vk-subgroup
  UNITY_GROUP_OF_emulate check UNITY_GROUP_OF_info check UNITY_GROUP_OF_run check UNITY_GROUP_OF_input verify)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "PROGRAM_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(vk-subgroup-cli PRIVATE
  vk-subgroup-devices vk-subgroup-verifier CLI11::CLI11 tomlplusplus::tomlplusplus)
