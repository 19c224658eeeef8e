# For the project's own programs; none of this reaches a consumer.

option(VK_SUBGROUP_WERROR "Treat warnings in the project's own programs as errors" OFF)
set(vk_subgroup_warnings -Wall -Wextra -Wpedantic -Wconversion -Wsign-conversion -Wshadow)
if(VK_SUBGROUP_WERROR)
  list(APPEND vk_subgroup_warnings -Werror)
endif()

# vk_subgroup_program(<target> <source>...)
function(vk_subgroup_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE vk-subgroup ${CMAKE_DL_LIBS})
  set_target_properties(${target} PROPERTIES CXX_STANDARD 20 CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE ${vk_subgroup_warnings})
  endif()
endfunction()

# vk_subgroup_shaders(<target> <target environment> <GLSL file>...)
# Compiles each to a list of words, which the target's code includes as "<file name>.inc".
function(vk_subgroup_shaders target environment)
  find_program(VK_SUBGROUP_GLSLANG glslangValidator REQUIRED)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders")
  file(MAKE_DIRECTORY "${folder}")
  target_include_directories(${target} PRIVATE "${folder}")
  foreach(source IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source FILENAME name)
    add_custom_command(
      OUTPUT "${folder}/${name}.inc"
      COMMAND "${VK_SUBGROUP_GLSLANG}" --quiet --target-env ${environment} -x -o "${folder}/${name}.inc" "${source}"
      DEPENDS "${source}"
      VERBATIM)
    target_sources(${target} PRIVATE "${folder}/${name}.inc")
  endforeach()
endfunction()
