# One translation unit, since each costs a parse of vulkan.hpp. The suite "device" needs lavapipe.
doctest_program(vulkan-tests merged.cpp builder.cpp features.cpp guarantees.cpp hpp_types.cpp lifetimes.cpp
                manual.cpp probe.cpp query.cpp requests.cpp tune.cpp)
sanitize(vulkan-tests address)
file(GLOB shaders shaders/*)
vk_subgroup_shaders(vulkan-tests vulkan1.1 ${shaders} "${PROJECT_SOURCE_DIR}/include/vk_subgroup/detail/gpu/probe.comp")
add_test(NAME builder COMMAND vulkan-tests --test-suite-exclude=device)
skipped_before_headers(246 builder.shader-objects)
foreach(lanes 4 8 16)
  lavapipe_test(device.${lanes}-lanes ${lanes} vulkan-tests --test-suite=device)
  set_property(TEST device.${lanes}-lanes APPEND PROPERTY ENVIRONMENT ASAN_OPTIONS=detect_leaks=0) # The driver's own.
endforeach()

vk_subgroup_program(untested-result untested_result.cpp)
target_compile_options(untested-result PRIVATE -fno-exceptions)
add_test(NAME untested-result COMMAND untested-result)
set_tests_properties(untested-result PROPERTIES PASS_REGULAR_EXPRESSION "Subgroup size 32 is unavailable")

find_file(VK_SUBGROUP_REGISTRY share/vulkan/registry/vk.xml HINTS "${VK_SUBGROUP_TEST_STACK}" REQUIRED)
vk_subgroup_program(list-features list_features.cpp)
add_test(NAME feature-places COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/feature_places.py" $<TARGET_FILE:list-features>
         "${VK_SUBGROUP_REGISTRY}")

doctest_program(thread-test threads.cpp)
sanitize(thread-test thread)
vk_subgroup_shaders(thread-test vulkan1.1 shaders/fill.comp)
add_test(NAME builder.threads COMMAND thread-test)

add_test(NAME must-not-compile COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.sh" "${CMAKE_CXX_COMPILER}"
         "-I${PROJECT_SOURCE_DIR}/include" "-I${vulkan_includes}")
