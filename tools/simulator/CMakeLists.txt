find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Headers REQUIRED)

add_library(vk-subgroup-simulator STATIC
  operations.cpp coverage/recorder.cpp coverage/taint.cpp
  checks/bounds.cpp checks/convergence.cpp checks/faults.cpp checks/history.cpp checks/ordering.cpp checks/races.cpp
  checks/rounding.cpp checks/shadow_memory.cpp checks/timeline.cpp checks/undefined.cpp
  decode/allocation.cpp decode/analysis.cpp decode/atomics.cpp decode/builder.cpp decode/decoder.cpp
  decode/expressions.cpp decode/extended.cpp decode/fences.cpp decode/flow.cpp decode/functions.cpp decode/module.cpp
  decode/patterns.cpp decode/pointers.cpp decode/simplify.cpp decode/subgroups.cpp decode/types.cpp
  decode/unrolling.cpp decode/validate.cpp decode/variables.cpp
  execute/arithmetic.cpp execute/atomics.cpp execute/control.cpp execute/cross_lane.cpp
  execute/integers.cpp execute/launch.cpp execute/memory.cpp execute/memory_map.cpp
  execute/reals.cpp execute/run.cpp execute/subgroup.cpp execute/variables.cpp execute/events.cpp
  execute/trace.cpp execute/trace_memory.cpp decode/image_variables.cpp decode/images.cpp
  execute/image_reads.cpp execute/image_row.cpp execute/image_writes.cpp
  execute/workgroup.cpp execute/zeroed_array.cpp checks/progress.cpp checks/vector_clock.cpp)
# These two files take long to optimize and seldom change, so they are kept out of the unity build.
set_source_files_properties(execute/integers.cpp execute/reals.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(vk-subgroup-simulator PROPERTIES UNITY_GROUP_OF_simulator decode)
target_include_directories(vk-subgroup-simulator INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(vk-subgroup-simulator PUBLIC cxx_std_20)
set_target_properties(vk-subgroup-simulator PROPERTIES
  CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
# The simulator is always optimized, since a debug build would run shaders ten times as slowly. The -f options let loops
# over lanes be vectorized. -Wno-psabi is safe, since functions that take SIMD vectors are all inlined.
target_compile_options(vk-subgroup-simulator PRIVATE
  -O2 -ffp-contract=off -fno-math-errno -fno-trapping-math -fopenmp-simd -Wno-psabi -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:Clang,AppleClang>:-Wno-pass-failed>)
target_link_libraries(vk-subgroup-simulator PRIVATE
  fmt::fmt SPIRV-Headers::SPIRV-Headers $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)

add_subdirectory(images)
target_link_libraries(vk-subgroup-simulator PUBLIC vk-subgroup-images)
