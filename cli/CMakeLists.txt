find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)

# The program opens the Vulkan loader at run time, and only for the local devices, so it does not link it.
vk_subgroup_program(vk-subgroup-cli
  check.cpp check_text.cpp device.cpp device_file.cpp files.cpp json_output.cpp local.cpp local_text.cpp main.cpp
  shader_file.cpp statement.cpp text.cpp verdict.cpp)
add_executable(vk-subgroup::vk-subgroup-cli ALIAS vk-subgroup-cli)
set_target_properties(vk-subgroup-cli PROPERTIES OUTPUT_NAME vk-subgroup)
target_compile_definitions(vk-subgroup-cli PRIVATE "VK_SUBGROUP_VERSION=\"${PROJECT_VERSION}\"")
target_link_libraries(vk-subgroup-cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
