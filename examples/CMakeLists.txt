# The examples open the Vulkan loader at run time, so none links it.

# example(<name> <target environment> <shader>...)
function(example name environment)
  vk_subgroup_program(${name} ${name}.cpp)
  list(TRANSFORM ARGN PREPEND shaders/)
  vk_subgroup_shaders(${name} ${environment} ${ARGN})
endfunction()

example(first vulkan1.1 first.comp)
example(emulated vulkan1.1 pack_bits.comp)
example(prefix_sum vulkan1.1 scan_blocks.comp add_offsets.comp)
example(reduction vulkan1.1 reduce.comp)
example(offscreen vulkan1.2 triangle.vert triangle.mesh lanes.frag)

include(CheckCXXSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES Vulkan::Headers)
check_cxx_symbol_exists(VK_EXT_shader_object vulkan/vulkan_core.h VK_SUBGROUP_HAS_SHADER_OBJECTS)
if(VK_SUBGROUP_HAS_SHADER_OBJECTS)
  example(shader_object vulkan1.1 count_lanes.comp)
endif()

find_path(VK_SUBGROUP_VOLK_DIR volk.c)
if(VK_SUBGROUP_VOLK_DIR)
  example(c_api vulkan1.1 sized.comp)
  target_include_directories(c_api SYSTEM PRIVATE "${VK_SUBGROUP_VOLK_DIR}")
endif()
