# These run the real program.

find_package(nlohmann_json 3.11 REQUIRED)
find_program(VK_SUBGROUP_GLSLANG glslangValidator REQUIRED)
find_program(VK_SUBGROUP_SPIRV_AS spirv-as REQUIRED)
find_program(VK_SUBGROUP_VULKANINFO vulkaninfo HINTS "${VK_SUBGROUP_TEST_STACK}/bin" REQUIRED)

doctest_program(cli-tests bad_input.cpp check.cpp device_files.cpp local.cpp real_reports.cpp unknown.cpp)
set_target_properties(cli-tests PROPERTIES UNITY_BUILD ON)
target_link_libraries(cli-tests PRIVATE nlohmann_json::nlohmann_json)
add_dependencies(cli-tests vk-subgroup-cli)
target_compile_definitions(cli-tests PRIVATE
  "PROGRAM=\"$<TARGET_FILE:vk-subgroup-cli>\"" "VERSION=\"${PROJECT_VERSION}\"" "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\""
  "VULKANINFO=\"${VK_SUBGROUP_VULKANINFO}\"" "FLEET=\"${VK_SUBGROUP_FLEET}\"" "PROFILES=\"${VK_SUBGROUP_PROFILES}\"")

# spirv_file(<name> <source> <target environment>)
function(spirv_file name source environment)
  set(compiler "${VK_SUBGROUP_GLSLANG}" --quiet -V)
  if(source MATCHES "\\.spvasm$")
    set(compiler "${VK_SUBGROUP_SPIRV_AS}")
  endif()
  add_custom_command(
    OUTPUT ${name}.spv
    COMMAND ${compiler} --target-env ${environment} -o ${name}.spv "${CMAKE_CURRENT_SOURCE_DIR}/shaders/${source}"
    DEPENDS shaders/${source}
    VERBATIM)
  target_sources(cli-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
endfunction()

spirv_file(sum sum.comp vulkan1.1)
spirv_file(sum-1.4 sum.comp spirv1.4)
spirv_file(sum-1.6 sum.comp vulkan1.3)
spirv_file(ballot_ext ballot_ext.comp vulkan1.0)
spirv_file(wide wide.mesh vulkan1.2)
spirv_file(narrow_nv narrow_nv.mesh vulkan1.2)
spirv_file(matrix matrix.spvasm vulkan1.1)
spirv_file(twins twins.spvasm vulkan1.1)

set(offline_suites bad-input check device-files unknown)
if(VK_SUBGROUP_FLEET)
  list(APPEND offline_suites fleet)
endif()
if(VK_SUBGROUP_PROFILES)
  list(APPEND offline_suites profiles)
endif()
foreach(suite IN LISTS offline_suites)
  add_test(NAME cli.${suite} COMMAND cli-tests --test-suite=${suite})
  set_tests_properties(cli.${suite} PROPERTIES
    ENVIRONMENT "VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/absent.json" FAIL_REGULAR_EXPRESSION "assertions: +0 ")
endforeach()

foreach(lanes 4 8 16)
  lavapipe_test(cli.local.${lanes}-lanes ${lanes} cli-tests --test-suite=local)
  set_tests_properties(cli.local.${lanes}-lanes PROPERTIES FAIL_REGULAR_EXPRESSION "assertions: +0 ")
endforeach()

if(VK_SUBGROUP_INSTALL)
  add_test(NAME cli.cmake-function
    COMMAND ${CMAKE_COMMAND} "-DTREE=${PROJECT_BINARY_DIR}" "-DWORK=${CMAKE_CURRENT_BINARY_DIR}/consumer"
            "-DGLSLANG=${VK_SUBGROUP_GLSLANG}" "-DGENERATOR=${CMAKE_GENERATOR}" "-DCONFIG=$<CONFIG>"
            "-DSTACK=${VK_SUBGROUP_TEST_STACK}" -P "${CMAKE_CURRENT_SOURCE_DIR}/consumer/run.cmake")
endif()
