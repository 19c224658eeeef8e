set(VK_SUBGROUP_TEST_STACK /usr CACHE PATH "Prefix of the lavapipe, loader and validation layer that the tests use")
set(VK_SUBGROUP_FLEET "" CACHE PATH "A folder with devices.csv and devices.json, to sweep and check those too")
set(VK_SUBGROUP_PROFILES "" CACHE PATH "A folder with the Vulkan Profiles exports that the program's tests know")
option(VK_SUBGROUP_TEST_CONFIGURATIONS "Also test other compilers and each configuration of Vulkan-Hpp" OFF)
option(VK_SUBGROUP_TEST_CONSUMERS "Also test each way to consume the library" OFF)

find_package(doctest REQUIRED)
include(../cmake/unity.cmake)

file(GLOB lavapipe "${VK_SUBGROUP_TEST_STACK}/share/vulkan/icd.d/lvp_icd*.json")
if(NOT lavapipe)
  message(FATAL_ERROR "The tests need lavapipe under ${VK_SUBGROUP_TEST_STACK}. scripts/test installs it.")
endif()
list(JOIN lavapipe ":" lavapipe)
set(validation_layer_folder "${VK_SUBGROUP_TEST_STACK}/share/vulkan/explicit_layer.d")

# A test that sees this environment finds lavapipe alone, and the validation layer.
set(on_lavapipe "VK_DRIVER_FILES=${lavapipe}" "VK_LAYER_PATH=${validation_layer_folder}" NODEVICE_SELECT=1 VKSG_VALIDATE=1)
if(NOT VK_SUBGROUP_TEST_STACK STREQUAL "/usr")
  list(APPEND on_lavapipe "LD_LIBRARY_PATH=${VK_SUBGROUP_TEST_STACK}/lib")
endif()

# The build folder that tests install the tools from.
set(tools_build "${PROJECT_BINARY_DIR}")
if(VK_SUBGROUP_PREBUILT_TOOLS)
  set(tools_build "${VK_SUBGROUP_PREBUILT_TOOLS}")
endif()

# For the tests that run the compiler, directly or through a project of their own.
set(quick_compiler "")
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  set(quick_compiler ${vk_subgroup_large_heap})
endif()

add_library(doctest-main OBJECT support/main.cpp)
target_link_libraries(doctest-main PUBLIC doctest::doctest)
target_compile_definitions(doctest-main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(doctest-main INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")

# doctest_program(<target> <source>...): a run of the program fails if it asserts nothing.
function(doctest_program target)
  vk_subgroup_program(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE doctest-main)
endfunction()

# sanitize(<target> <sanitizers>)
function(sanitize target sanitizers)
  target_compile_options(${target} PRIVATE -fsanitize=${sanitizers} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  target_link_options(${target} PRIVATE -fsanitize=${sanitizers})
endfunction()

# lavapipe_test(<name> <lanes> <command>...): lavapipe really runs subgroups of 4, 8 or 16 lanes.
function(lavapipe_test name lanes)
  math(EXPR bits "32 * ${lanes}")
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${on_lavapipe};LP_NATIVE_VECTOR_WIDTH=${bits}" SKIP_RETURN_CODE 77)
endfunction()

# skipped_test(<name> <reason>): a test that cannot run here is still listed.
function(skipped_test name reason)
  add_test(NAME ${name} COMMAND ${CMAKE_COMMAND} -E echo "Skipped: ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "^Skipped: ")
endfunction()

# skipped_before_headers(<version> <name>): lists the cases that an #if leaves out with older Vulkan headers.
get_target_property(vulkan_includes Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
file(STRINGS "${vulkan_includes}/vulkan/vulkan_core.h" header_version REGEX "^#define VK_HEADER_VERSION ")
string(REGEX MATCH "[0-9]+" header_version "${header_version}")
function(skipped_before_headers version name)
  if(header_version LESS version)
    skipped_test(${name} "These cases need Vulkan headers of version ${version}, and these are ${header_version}.")
  endif()
endfunction()

# test_folders(<condition> <reason to skip> <folder>...): the condition is a variable or a target.
function(test_folders condition reason)
  foreach(folder IN LISTS ARGN)
    if(${condition} OR TARGET ${condition})
      add_subdirectory(${folder})
    else()
      skipped_test(${folder} "${reason}")
    endif()
  endforeach()
endfunction()

add_test(NAME docs COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/docs.sh")
add_subdirectory(support)
add_subdirectory(core)
add_subdirectory(spirv)
add_subdirectory(vulkan)
add_subdirectory(proof)
add_subdirectory(radv)
test_folders(vk-subgroup-cli "VK_SUBGROUP_BUILD_CLI is off." cli verify)
test_folders(vk-subgroup-driver "The driver needs VK_SUBGROUP_BUILD_CLI and 64-bit Linux." simulator driver images)
add_subdirectory(emulation)
test_folders(VK_SUBGROUP_BUILD_EXAMPLES "VK_SUBGROUP_BUILD_EXAMPLES is off." examples)
test_folders(VK_SUBGROUP_TEST_CONFIGURATIONS "VK_SUBGROUP_TEST_CONFIGURATIONS is off." configurations)
test_folders(VK_SUBGROUP_TEST_CONSUMERS "VK_SUBGROUP_TEST_CONSUMERS is off." consumers)

vk_subgroup_targets_below(targets .)
vk_subgroup_unity(${targets})
