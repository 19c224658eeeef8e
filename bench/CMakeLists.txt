find_package(benchmark REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(spirv_cross REQUIRED IMPORTED_TARGET spirv-cross-c-shared)

vk_subgroup_program(vk-subgroup-bench decision.cpp pipeline.cpp reader.cpp)
target_link_libraries(vk-subgroup-bench PRIVATE benchmark::benchmark_main PkgConfig::spirv_cross)
target_include_directories(vk-subgroup-bench PRIVATE "${PROJECT_SOURCE_DIR}/examples")
target_compile_definitions(vk-subgroup-bench PRIVATE "MODULES=\"${CMAKE_CURRENT_BINARY_DIR}/\"")

# Read at run time: as an array, the longest would keep a linter busy for minutes.
find_program(VK_SUBGROUP_GLSLANG glslangValidator REQUIRED)
function(bench_module name source)
  add_custom_command(OUTPUT ${name}.spv DEPENDS "${source}" VERBATIM
    COMMAND "${VK_SUBGROUP_GLSLANG}" --quiet --target-env vulkan1.1 -o ${name}.spv "${source}")
  target_sources(vk-subgroup-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.spv")
endfunction()

bench_module(scan "${PROJECT_SOURCE_DIR}/examples/shaders/scan_blocks.comp")
foreach(steps 3 28 128 1024 8192)
  string(REPEAT "STEP " ${steps} STEPS)
  configure_file(steps.comp.in steps${steps}.comp @ONLY)
  bench_module(steps${steps} "${CMAKE_CURRENT_BINARY_DIR}/steps${steps}.comp")
endforeach()
