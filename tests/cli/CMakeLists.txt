# These run the real program.

find_package(nlohmann_json 3.11 REQUIRED)
find_program(VK_SUBGROUP_VULKANINFO vulkaninfo HINTS "${VK_SUBGROUP_TEST_STACK}/bin" REQUIRED)

doctest_program(cli-tests bad_input.cpp check.cpp device_files.cpp emulate.cpp guarantees.cpp local_devices.cpp
                manifest.cpp real_reports.cpp unknown.cpp)
target_link_libraries(cli-tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(cli-tests vk-subgroup-cli)
target_compile_definitions(cli-tests PRIVATE
  "PROGRAM=\"$<TARGET_FILE:vk-subgroup-cli>\"" "VERSION=\"${PROJECT_VERSION}\"" "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\""
  "CXX=\"${CMAKE_CXX_COMPILER}\"" "INCLUDES=\"-I$<JOIN:$<TARGET_PROPERTY:cli-tests,INCLUDE_DIRECTORIES>, -I>\""
  "VULKANINFO=\"${VK_SUBGROUP_VULKANINFO}\"" "FLEET=\"${VK_SUBGROUP_FLEET}\"" "PROFILES=\"${VK_SUBGROUP_PROFILES}\"")

# cli_shader(<name> <target environment> <source> [<option>...])
function(cli_shader name environment source)
  vk_subgroup_compile_shader("${CMAKE_CURRENT_BINARY_DIR}/${name}.spv" ${environment} shaders/${source} ${ARGN})
  target_sources(cli-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
endfunction()

foreach(source clusters.comp constants.comp fence.vert matrix.spvasm per_subgroup.comp point.geom reads_size.comp
               reconverge.spvasm sum.comp tile.comp twins.spvasm two_steps.comp types.comp)
  cmake_path(GET source STEM name)
  cli_shader(${name} vulkan1.1 ${source})
endforeach()
foreach(name amd_ballot nv_derivatives nv_matrix nv_warps)
  cli_shader(${name} vulkan1.1 extensions.comp -D${name})
endforeach()
cli_shader(ballot_ext vulkan1.0 ballot_ext.comp)
cli_shader(narrow_nv vulkan1.2 narrow_nv.mesh)
cli_shader(ray vulkan1.2 ray.rgen)
cli_shader(sum-1.4 spirv1.4 sum.comp)
cli_shader(sum-1.6 vulkan1.3 sum.comp)
cli_shader(wide vulkan1.2 wide.mesh)

# cli_suite(<name> [<variable that it needs>]): it finds no driver.
function(cli_suite suite)
  if(ARGN AND NOT ${ARGN})
    skipped_test(cli.${suite} "${ARGN} is not set.")
    return()
  endif()
  add_test(NAME cli.${suite} COMMAND cli-tests --test-suite=${suite})
  set_tests_properties(cli.${suite} PROPERTIES
    ENVIRONMENT "VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/absent.json")
endfunction()

foreach(suite bad-input check device-files emulate guarantees manifest unknown)
  cli_suite(${suite})
endforeach()
cli_suite(fleet VK_SUBGROUP_FLEET)
cli_suite(profiles VK_SUBGROUP_PROFILES)

foreach(lanes 4 8 16)
  lavapipe_test(cli.local.${lanes}-lanes ${lanes} cli-tests --test-suite=local)
endforeach()

# These build projects of their own against an installation of this tree.
find_program(VK_SUBGROUP_MESON meson)
foreach(project cmake-function manifest-cmake manifest-meson)
  if(NOT VK_SUBGROUP_INSTALL)
    skipped_test(cli.${project} "VK_SUBGROUP_INSTALL is off.")
  elseif(project MATCHES meson AND NOT VK_SUBGROUP_MESON)
    skipped_test(cli.${project} "Meson is not installed.")
  else()
    lavapipe_test(cli.${project} 8 "${CMAKE_CURRENT_SOURCE_DIR}/projects.sh" ${project} "${tools_build}"
                  "${VK_SUBGROUP_TEST_STACK}")
    set_property(TEST cli.${project} APPEND PROPERTY ENVIRONMENT "CXXFLAGS=${quick_compiler}")
  endif()
endforeach()
