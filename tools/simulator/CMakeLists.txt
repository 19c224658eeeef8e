find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Headers REQUIRED)

add_library(vk-subgroup-simulator STATIC
  decode/allocation.cpp decode/builder.cpp decode/decoder.cpp decode/expressions.cpp decode/extended.cpp
  decode/flow.cpp decode/functions.cpp decode/module.cpp decode/pointers.cpp decode/subgroups.cpp decode/types.cpp
  decode/validate.cpp decode/variables.cpp
  execute/access.cpp execute/control.cpp execute/faults.cpp execute/integers.cpp execute/lanes.cpp execute/memory.cpp
  execute/reals.cpp execute/registers.cpp execute/run.cpp execute/shading.cpp)
target_include_directories(vk-subgroup-simulator INTERFACE "${CMAKE_CURRENT_SOURCE_DIR}")
target_compile_features(vk-subgroup-simulator PUBLIC cxx_std_20)
set_target_properties(vk-subgroup-simulator PROPERTIES
  CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
# Optimized in every configuration, since a debug build of it would make every check ten times as slow.
target_compile_options(vk-subgroup-simulator PRIVATE ${vk_subgroup_warnings} -O2 -ffp-contract=off)
target_link_libraries(vk-subgroup-simulator PRIVATE
  SPIRV-Headers::SPIRV-Headers $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)

add_subdirectory(images)
target_link_libraries(vk-subgroup-simulator PUBLIC vk-subgroup-images)
