# A project of its own. Configure it with CMAKE_PREFIX_PATH set to an installation of vk-subgroup.
cmake_minimum_required(VERSION 3.21)
project(sums LANGUAGES CXX)

find_package(vk-subgroup REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

foreach(shader sum sum_portable)
  set(file "${PROJECT_BINARY_DIR}/${shader}.spv")
  add_custom_command(
    OUTPUT "${file}"
    COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 -o "${file}" "${PROJECT_SOURCE_DIR}/${shader}.comp"
    DEPENDS ${shader}.comp
    VERBATIM)
  list(APPEND spirv "${file}")
endforeach()

vk_subgroup_check(shaders MANIFEST shaders.toml SHADER_FOLDER "${PROJECT_BINARY_DIR}" DEPENDS ${spirv})

add_executable(sums main.cpp)
target_link_libraries(sums PRIVATE shaders ${CMAKE_DL_LIBS})
