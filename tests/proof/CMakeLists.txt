# A layer makes lavapipe impersonate real devices. Each decision takes the public path from query() to a pipeline, and is
# compared with the validation layer and with an oracle that tries every combination of flags and required size.
# tally.hpp has the four ways in which a decision can be wrong, and layer_limits.cpp what each validation layer misses.
# VK_SUBGROUP_FLEET names a folder whose devices.csv has reports to vulkan.gpuinfo.org, in the columns of fleet.cpp.

doctest_program(proof-properties audit.cpp oracle.cpp property_test.cpp)
sanitize(proof-properties address,undefined)
add_test(NAME proof.properties COMMAND proof-properties)

add_library(proof-impostor SHARED layer/answers.cpp layer/layer.cpp)
target_link_libraries(proof-impostor PRIVATE vk-subgroup)
file(GENERATE OUTPUT manifest/impostor.json INPUT layer/impostor.json.in)
# Last on the path, since the loader stacks layers from the environment in the order that it finds them.
list(TRANSFORM on_lavapipe REPLACE "^VK_LAYER_PATH=.*" "\\0:${CMAKE_CURRENT_BINARY_DIR}/manifest")
list(APPEND on_lavapipe VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING=1) # Each device gets an instance of its own.

# The sweeps spend their time in the first two files. The linker keeps the first copy of each inline function.
set_source_files_properties(audit.cpp oracle.cpp PROPERTIES
  COMPILE_OPTIONS "$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,proof>:-O1>")
doctest_program(proof audit.cpp oracle.cpp assemble.cpp cases.cpp judge.cpp layer_limits.cpp personas.cpp sweep.cpp
                probe_test.cpp public_path_test.cpp reference_test.cpp)
target_link_libraries(proof PRIVATE proof-impostor)
vk_subgroup_shaders(proof vulkan1.1 scan.comp)
set(suites probe public-path reference)

if(VK_SUBGROUP_FLEET)
  target_sources(proof PRIVATE fleet.cpp fleet_test.cpp)
  target_compile_definitions(proof PRIVATE "FLEET_CSV=\"${VK_SUBGROUP_FLEET}/devices.csv\"")
  list(APPEND suites fleet-coverage fleet-sweep)
else()
  skipped_test(proof.fleet "VK_SUBGROUP_FLEET names no reports.")
endif()

foreach(suite IN LISTS suites)
  lavapipe_test(proof.${suite} 8 proof --test-suite=${suite})
endforeach()
skipped_before_headers(303 proof.vulkan-1.4)
skipped_before_headers(341 proof.matrices-and-shader-objects)

if(TARGET vk-subgroup-cli)
  lavapipe_test(proof.probe-program 8 bash "${CMAKE_CURRENT_SOURCE_DIR}/probe_program.sh" $<TARGET_FILE:vk-subgroup-cli>)
else()
  skipped_test(proof.probe-program "VK_SUBGROUP_BUILD_CLI is off.")
endif()
