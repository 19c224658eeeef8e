# Debian's RADV compiles pipelines for a GPU that is not there, and says which width each got.

doctest_program(radv-tests widths.cpp)
foreach(version 1.1 1.3)
  vk_subgroup_compile_shader(sum-${version}.inc vulkan${version} sum.comp)
  target_sources(radv-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/sum-${version}.inc")
endforeach()
foreach(name arithmetic ballots memory shuffles)
  vk_subgroup_shaders(radv-tests vulkan1.2 ../emulation/shaders/${name}.comp)
endforeach()
target_include_directories(radv-tests PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

file(GLOB radv "${VK_SUBGROUP_TEST_STACK}/share/vulkan/icd.d/radeon_icd*.json")
list(JOIN radv ":" radv)
foreach(family polaris10 navi21 gfx1100)
  if(radv)
    add_test(NAME radv.${family} COMMAND radv-tests)
    set_tests_properties(radv.${family} PROPERTIES ENVIRONMENT
      "VK_DRIVER_FILES=${radv};VK_LAYER_PATH=${validation_layer_folder};NODEVICE_SELECT=1;RADV_FORCE_FAMILY=${family}")
  else()
    skipped_test(radv.${family} "There is no RADV under ${VK_SUBGROUP_TEST_STACK}.")
  endif()
endforeach()
