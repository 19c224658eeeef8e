find_package(benchmark REQUIRED)

vk_subgroup_program(vk-subgroup-bench pipeline.cpp)
target_link_libraries(vk-subgroup-bench PRIVATE benchmark::benchmark_main)
target_include_directories(vk-subgroup-bench PRIVATE "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(vk-subgroup-bench PRIVATE "MODULES=\"${CMAKE_CURRENT_BINARY_DIR}/\"")

foreach(steps 3 28 128 1024)
  string(REPEAT "STEP " ${steps} STEPS)
  configure_file(steps.comp.in steps${steps}.comp @ONLY)
  vk_subgroup_compile_shader(steps${steps}.spv vulkan1.1 "${CMAKE_CURRENT_BINARY_DIR}/steps${steps}.comp")
  target_sources(vk-subgroup-bench PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/steps${steps}.spv")
endforeach()

add_subdirectory(emulation)
if(TARGET vk-subgroup-driver)
  add_subdirectory(simulator)
endif()
