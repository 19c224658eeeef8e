set(VK_SUBGROUP_TEST_STACK /usr CACHE PATH "Prefix of the lavapipe, loader and validation layer that the tests use")
set(VK_SUBGROUP_FLEET "" CACHE PATH "A folder with devices.csv and devices.json, to sweep and check those too")
set(VK_SUBGROUP_PROFILES "" CACHE PATH "A folder with the Vulkan Profiles exports that the program's tests know")

find_package(doctest REQUIRED)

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

add_library(doctest-main OBJECT support/main.cpp)
target_link_libraries(doctest-main PUBLIC doctest::doctest)
target_compile_definitions(doctest-main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_include_directories(doctest-main INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/examples")

# doctest_program(<target> <source>...)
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
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${on_lavapipe};LP_NATIVE_VECTOR_WIDTH=${bits}")
endfunction()

add_subdirectory(core)
add_subdirectory(spirv)
add_subdirectory(vulkan)
add_subdirectory(proof)
if(VK_SUBGROUP_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(VK_SUBGROUP_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
