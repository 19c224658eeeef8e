find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)

vk_subgroup_program(vk-subgroup-bench decision.cpp pipeline.cpp reader.cpp)
target_link_libraries(vk-subgroup-bench PRIVATE benchmark::benchmark_main PkgConfig::spirv_cross)
target_include_directories(vk-subgroup-bench PRIVATE "${PROJECT_SOURCE_DIR}/examples")

# One shader in five lengths.
foreach(steps 3 28 128 1024 8192)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/steps${steps}.comp")
  string(REPEAT "STEP " ${steps} STEPS)
  configure_file(steps.comp.in "${source}" @ONLY)
  list(APPEND sources "${source}")
endforeach()
vk_subgroup_shaders(vk-subgroup-bench vulkan1.1 ${sources} "${PROJECT_SOURCE_DIR}/examples/shaders/scan_blocks.comp")
