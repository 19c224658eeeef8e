find_program(VK_SUBGROUP_SPIRV_OPT spirv-opt REQUIRED)
find_program(VK_SUBGROUP_SPIRV_LINK spirv-link REQUIRED)

# module(<name> <target environment> <source> [<option>...]): what test::moduleNamed() reads.
macro(module name)
  vk_subgroup_compile_shader(${name}.spv ${ARGN})
  list(APPEND modules ${name}.spv)
endmacro()

foreach(name arithmetic ballots memory shuffles types)
  module(${name} vulkan1.2 shaders/${name}.comp -g)
  add_custom_command(OUTPUT ${name}-optimized.spv DEPENDS ${name}.spv VERBATIM
                     COMMAND "${VK_SUBGROUP_SPIRV_OPT}" -O --strip-debug ${name}.spv -o ${name}-optimized.spv)
  list(APPEND modules ${name}-optimized.spv)
endforeach()
module(arithmetic-few vulkan1.2 shaders/arithmetic.comp -DFEW)
module(types-few vulkan1.2 shaders/types.comp -DFEW)
module(shuffles-1.1 vulkan1.1 shaders/shuffles.comp)
module(memory-1.1 vulkan1.1 shaders/memory.comp)
module(memory-1.3 vulkan1.3 shaders/memory.comp)
module(memory-model vulkan1.2 shaders/memory.comp -DMEMORY_MODEL)
module(memory-layout vulkan1.2 shaders/memory.comp -DEXPLICIT_LAYOUT)
module(memory-debug vulkan1.2 shaders/memory.comp -gVS)
module(look_back vulkan1.2 shaders/look_back.comp)
module(old_extensions vulkan1.0 shaders/old_extensions.comp)
module(waves vulkan1.1 shaders/waves.hlsl -D -e main -S comp)
module(waves-valid vulkan1.1 shaders/waves.hlsl -D -e main -S comp -DONE_VARIABLE)
foreach(name amd_operation atomic_wait derivatives fenced_wait full_memory hash_table lock_wait marked_descriptor
             matrix partitioned retry subgroup_descriptor uniform_control_flow uniform_descriptor unknown_instruction
             warp_id waterfall_descriptor work_queue)
  module(${name} vulkan1.2 shaders/hazards.comp -g -D${name})
endforeach()

# Shaders of the other tests.
module(extended_types vulkan1.1 ../spirv/shaders/extended_types.comp)
module(specialized vulkan1.1 ../spirv/shaders/specialized.comp)
module(task vulkan1.3 ../spirv/shaders/specialized.task)
module(fragment vulkan1.2 ../spirv/shaders/dynamic_broadcast.frag -e other --source-entrypoint main)
module(guards vulkan1.1 ../vulkan/shaders/guards.comp)
module(partials vulkan1.1 ../vulkan/shaders/partials.comp)
add_custom_command(OUTPUT two_entry_points.spv DEPENDS fragment.spv ballots-optimized.spv VERBATIM COMMAND
  "${VK_SUBGROUP_SPIRV_LINK}" --target-env vulkan1.2 fragment.spv ballots-optimized.spv -o two_entry_points.spv)
add_custom_target(emulation-modules DEPENDS ${modules} two_entry_points.spv)

# emulation_program(<target> <source>...)
function(emulation_program target)
  doctest_program(${target} ${ARGN})
  add_dependencies(${target} emulation-modules)
  target_compile_definitions(${target} PRIVATE "MODULES=\"${CMAKE_CURRENT_BINARY_DIR}/\"")
endfunction()

emulation_program(emulation-tests fuzz_target.cpp mutations.cpp plans.cpp refusals.cpp)
sanitize(emulation-tests address,undefined)
add_test(NAME emulation COMMAND emulation-tests --test-suite-exclude=mutations)
add_test(NAME emulation.mutations COMMAND emulation-tests --test-suite=mutations)
skipped_before_headers(246 emulation.shader-objects)

find_file(VK_SUBGROUP_GRAMMAR spirv/unified1/spirv.core.grammar.json REQUIRED)
add_test(NAME emulation.grammar COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/grammar.py"
         "${PROJECT_SOURCE_DIR}/include/vk_subgroup/detail/emulation/grammar.hpp" "${VK_SUBGROUP_GRAMMAR}")

if(NOT TARGET vk-subgroup-driver)
  skipped_test(emulation.runs "The simulator needs VK_SUBGROUP_BUILD_CLI and 64-bit Linux.")
  return()
endif()
find_package(SPIRV-Tools REQUIRED)
emulation_program(emulation-runs device.cpp programs.cpp simulated.cpp)
target_compile_options(emulation-runs PRIVATE -Wno-missing-field-initializers)
target_link_libraries(emulation-runs PRIVATE vk-subgroup-simulator test-compilers driver-test-gpu
  $<IF:$<TARGET_EXISTS:SPIRV-Tools-static>,SPIRV-Tools-static,SPIRV-Tools>)
foreach(suite simulated simulated-programs)
  add_test(NAME emulation.${suite} COMMAND emulation-runs --test-suite=${suite})
endforeach()
foreach(lanes 4 8 16)
  lavapipe_test(emulation.device.${lanes}-lanes ${lanes} emulation-runs --test-suite=device)
endforeach()
lavapipe_test(emulation.device-64-bit 8 emulation-runs --test-suite=device-64-bit)
