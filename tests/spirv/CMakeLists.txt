doctest_program(reader-tests bad_input.cpp constants.cpp needs.cpp shared_memory.cpp)
sanitize(reader-tests address,undefined)
vk_subgroup_shaders(reader-tests vulkan1.1 shaders/specialized.comp)
add_test(NAME reader COMMAND reader-tests)

find_file(VK_SUBGROUP_SPIRV_H spirv/unified1/spirv.h REQUIRED)
add_test(NAME reader.enumerants COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/enumerants.sh"
         "${PROJECT_SOURCE_DIR}/include/vk_subgroup/detail/reader/enumerants.hpp" "${VK_SUBGROUP_SPIRV_H}")

vk_subgroup_program(describe-shader describe_shader.cpp)
add_test(NAME reader.compilers COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh" $<TARGET_FILE:describe-shader>
         "${VK_SUBGROUP_TEST_STACK}/bin" .)
add_test(NAME reader.compilers.recent COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/compilers.sh" $<TARGET_FILE:describe-shader>
         "${VK_SUBGROUP_TEST_STACK}/bin" recent)
set_tests_properties(reader.compilers.recent PROPERTIES SKIP_RETURN_CODE 77)
