# For the examples, tests and benchmarks. CMake's functions are global, so a consumer never includes this file.

find_program(VK_SUBGROUP_GLSLANG glslangValidator REQUIRED)

# vk_subgroup_program(<target> <source>...)
function(vk_subgroup_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE vk-subgroup ${CMAKE_DL_LIBS})
endfunction()

# vk_subgroup_compile_shader(<output> <target environment> <source> [<option>...])
# The source is GLSL, or assembly if it ends in .spvasm. The output is a list of words if it ends in .inc.
function(vk_subgroup_compile_shader output environment source)
  cmake_path(ABSOLUTE_PATH source)
  set(compiler "${VK_SUBGROUP_GLSLANG}" --quiet -V)
  if(source MATCHES "\\.spvasm$")
    find_program(VK_SUBGROUP_SPIRV_AS spirv-as REQUIRED)
    set(compiler "${VK_SUBGROUP_SPIRV_AS}")
  elseif(output MATCHES "\\.inc$")
    list(APPEND compiler -x)
  endif()
  add_custom_command(OUTPUT "${output}" DEPENDS "${source}" VERBATIM
                     COMMAND ${compiler} --target-env ${environment} ${ARGN} -o "${output}" "${source}")
endfunction()

# vk_subgroup_shaders(<target> <target environment> <GLSL file>...)
# The target's code includes the words of each as "<file name>.inc".
function(vk_subgroup_shaders target environment)
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}-shaders")
  file(MAKE_DIRECTORY "${folder}")
  target_include_directories(${target} PRIVATE "${folder}")
  foreach(source IN LISTS ARGN)
    cmake_path(GET source FILENAME name)
    vk_subgroup_compile_shader("${folder}/${name}.inc" ${environment} "${source}")
    target_sources(${target} PRIVATE "${folder}/${name}.inc")
  endforeach()
endfunction()
