# The rules that main.cpp adds to doctest.

doctest_program(outcome-tests outcomes.cpp)
add_test(NAME outcomes COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/outcomes.sh" $<TARGET_FILE:outcome-tests>)

# For the tests of the tools, which compile shaders as they run. A shared library links glslang's archives only once.
if(TARGET vk-subgroup-cli)
  find_package(Threads REQUIRED)
  find_package(SPIRV-Tools REQUIRED)
  find_package(SPIRV-Tools-opt REQUIRED)
  find_package(glslang REQUIRED)
  find_program(VK_SUBGROUP_SPIRV_AS spirv-as REQUIRED)
  find_program(VK_SUBGROUP_SPIRV_OPT spirv-opt REQUIRED)
  add_library(test-compilers SHARED glsl.cpp)
  target_link_libraries(test-compilers PRIVATE glslang::SPIRV glslang::glslang glslang::glslang-default-resource-limits)
  target_link_options(test-compilers PRIVATE -Wl,--exclude-libs,ALL)
  target_compile_definitions(test-compilers PUBLIC "GLSLANG=\"${VK_SUBGROUP_GLSLANG}\""
    "SPIRV_OPT=\"${VK_SUBGROUP_SPIRV_OPT}\"" "SPIRV_AS=\"${VK_SUBGROUP_SPIRV_AS}\"" "TESTS=\"${PROJECT_SOURCE_DIR}/tests\"")
endif()
