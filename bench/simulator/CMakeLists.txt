vk_subgroup_program(simulator-kernels kernels.cpp)
target_link_libraries(simulator-kernels PRIVATE driver-test-gpu image-test-pictures)
target_include_directories(simulator-kernels PRIVATE "${PROJECT_SOURCE_DIR}/tests")
vk_subgroup_shaders(simulator-kernels vulkan1.2 downsample.comp half_dot.comp histogram.comp matrix_product.comp
  quantized_dot.comp radix_rank.comp shared_sort.comp shuffle_scan.comp softmax.comp stream.comp)
