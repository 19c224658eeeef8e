# Each example checks its own result, and fails if the validation layer is missing or complains.

foreach(lanes 4 8 16)
  lavapipe_test(prefix_sum.${lanes}-lanes ${lanes} prefix_sum)
  set_tests_properties(prefix_sum.${lanes}-lanes PROPERTIES
    PASS_REGULAR_EXPRESSION "Plan: full subgroups of ${lanes},.*Had the shader needed.*The result is right.\n$")
endforeach()
foreach(length 0 1 1023 1024 1025 1048577)
  lavapipe_test(prefix_sum.length-${length} 8 prefix_sum ${length})
endforeach()
lavapipe_test(emulated 8 emulated)
set_tests_properties(emulated PROPERTIES PASS_REGULAR_EXPRESSION
  "size 32 is unavailable.*orEmulate.*full subgroups of 32, emulated by joining subgroups of 8.*The result is right.\n$")
lavapipe_test(reduction 8 reduction 1 2)
lavapipe_test(offscreen 8 offscreen)

# These know nothing of the layer, so the loader adds it and any word of it spoils the output.
set(validated ${CMAKE_COMMAND} -E env VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation)
lavapipe_test(first 8 ${validated} $<TARGET_FILE:first>)
set_tests_properties(first PROPERTIES PASS_REGULAR_EXPRESSION "^The pipeline runs subgroups of 8\n$")
if(TARGET c_api)
  lavapipe_test(c_api 8 ${validated} $<TARGET_FILE:c_api>)
  set_tests_properties(c_api PROPERTIES PASS_REGULAR_EXPRESSION "^The pipeline runs 8 full subgroups of 8 lanes.\n$")
else()
  skipped_test(c_api "volk was not found.")
endif()

# Built for Vulkan 1.3, this shader needs maintenance4.
if(TARGET c_api)
  vk_subgroup_compile_shader(reduce.spv vulkan1.3 "${PROJECT_SOURCE_DIR}/examples/shaders/reduce.comp")
  add_custom_target(c_api-shader ALL DEPENDS reduce.spv)
  lavapipe_test(c_api.reduce 8 ${validated} $<TARGET_FILE:c_api> reduce.spv)
  set_tests_properties(c_api.reduce PROPERTIES PASS_REGULAR_EXPRESSION "^The pipeline runs 1 full subgroups of 8 lanes.\n$")
else()
  skipped_test(c_api.reduce "volk was not found.")
endif()

if(TARGET shader_object)
  lavapipe_test(shader_object 8 shader_object)
  lavapipe_test(offscreen.mesh 8 offscreen mesh)
else()
  skipped_test(shader_object "These Vulkan headers have no shader objects.")
  skipped_test(offscreen.mesh "A lavapipe of these headers' age has no mesh shaders.")
endif()

add_test(NAME prefix_sum.no-driver COMMAND prefix_sum)
set_tests_properties(prefix_sum.no-driver PROPERTIES
  ENVIRONMENT "VK_DRIVER_FILES=${CMAKE_CURRENT_BINARY_DIR}/absent.json"
  PASS_REGULAR_EXPRESSION "No Vulkan driver was found.*apt install mesa-vulkan-drivers")
