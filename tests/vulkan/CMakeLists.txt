# One translation unit, since each costs a parse of vulkan.hpp. The suite "device" needs lavapipe.
doctest_program(vulkan-tests attach.cpp builder.cpp features.cpp manual.cpp probe.cpp query.cpp tune.cpp)
set_target_properties(vulkan-tests PROPERTIES UNITY_BUILD ON)
vk_subgroup_shaders(vulkan-tests vulkan1.1 shaders/fill.comp "${PROJECT_SOURCE_DIR}/include/vk_subgroup/gpu/probe.comp")
add_test(NAME builder COMMAND vulkan-tests --test-suite-exclude=device)
foreach(lanes 4 8 16)
  lavapipe_test(device.${lanes}-lanes ${lanes} vulkan-tests --test-suite=device)
endforeach()

doctest_program(thread-test threads.cpp)
sanitize(thread-test thread)
vk_subgroup_shaders(thread-test vulkan1.1 shaders/fill.comp)
add_test(NAME builder.threads COMMAND thread-test)

get_target_property(vulkan_includes Vulkan::Headers INTERFACE_INCLUDE_DIRECTORIES)
add_test(NAME must-not-compile COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/must_not_compile.sh" "${CMAKE_CXX_COMPILER}"
         "-I${PROJECT_SOURCE_DIR}/include" "-I${vulkan_includes}")
