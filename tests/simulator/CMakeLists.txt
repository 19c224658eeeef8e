find_program(VK_SUBGROUP_SPIRV_AS spirv-as REQUIRED)

add_library(test-compilers INTERFACE)
target_compile_definitions(test-compilers INTERFACE "GLSLANG=\"${VK_SUBGROUP_GLSLANG}\""
  "SPIRV_AS=\"${VK_SUBGROUP_SPIRV_AS}\"" "TESTS=\"${PROJECT_SOURCE_DIR}/tests\"")

doctest_program(simulator-tests bad_modules.cpp checks.cpp features.cpp fuzz_target.cpp images.cpp instructions.cpp
  programs.cpp)
set_target_properties(simulator-tests PROPERTIES UNITY_BUILD ON)
target_compile_options(simulator-tests PRIVATE -Wno-missing-field-initializers)
target_link_libraries(simulator-tests PRIVATE vk-subgroup-simulator test-compilers driver-test-gpu)

foreach(suite bad-modules checks features images)
  add_test(NAME simulator.${suite} COMMAND simulator-tests --test-suite=${suite})
  set_tests_properties(simulator.${suite} PROPERTIES FAIL_REGULAR_EXPRESSION "assertions: +0 ")
endforeach()

foreach(lanes 4 8 16)
  foreach(suite device device-64-bit device-clusters device-rotation)
    lavapipe_test(simulator.${suite}.${lanes}-lanes ${lanes} simulator-tests --test-suite=${suite})
    set_tests_properties(simulator.${suite}.${lanes}-lanes PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped: ")
  endforeach()
endforeach()
