# These run the real program, except for parts.cpp.


find_program(VK_SUBGROUP_SPIRV_OPT spirv-opt REQUIRED)

doctest_program(verify-tests examples.cpp images.cpp inputs.cpp limits.cpp pairs.cpp parts.cpp planted.cpp verdicts.cpp)
target_link_libraries(verify-tests PRIVATE vk-subgroup-verifier test-compilers)
add_dependencies(verify-tests vk-subgroup-cli)
target_compile_definitions(verify-tests PRIVATE "PROGRAM=\"$<TARGET_FILE:vk-subgroup-cli>\""
  "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\"" "SPIRV_OPT=\"${VK_SUBGROUP_SPIRV_OPT}\"")

foreach(suite examples faults idioms images inputs limits mistakes pairs parts singles twins verdicts)
  add_test(NAME verify.${suite} COMMAND verify-tests --test-suite=${suite})
endforeach()
