cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES CXX)
find_package(vk-subgroup REQUIRED)
find_program(GLSLANG glslangValidator REQUIRED)

set(shader "${PROJECT_BINARY_DIR}/sum.spv")
add_custom_command(
  OUTPUT "${shader}"
  COMMAND "${GLSLANG}" --quiet --target-env vulkan1.1 -o "${shader}" "${PROJECT_SOURCE_DIR}/../shaders/sum.comp"
  VERBATIM)
vk_subgroup_check(check-shaders SHADERS "${shader}" REQUEST ${OPTIONS} DEVICES ${GPUS})
