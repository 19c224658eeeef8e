vk_subgroup_program(simulator-kernels kernels.cpp)
target_link_libraries(simulator-kernels PRIVATE driver-test-gpu image-test-pictures)
target_include_directories(simulator-kernels PRIVATE "${PROJECT_SOURCE_DIR}/tests")
vk_subgroup_shaders(simulator-kernels vulkan1.2 downsample.comp half_dot.comp histogram.comp matrix_product.comp
  quantized_dot.comp radix_rank.comp shared_sort.comp shuffle_scan.comp softmax.comp stream.comp)

vk_subgroup_program(simulator-memory memory.cpp)
target_link_libraries(simulator-memory PRIVATE vk-subgroup-simulator)
foreach(bits 8 16 32)
  vk_subgroup_compile_shader(in_place_${bits}.spv vulkan1.2 in_place.comp -DNUMBER=uint${bits}_t)
  target_sources(simulator-memory PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/in_place_${bits}.spv")
endforeach()
