# These go through the real loader and, where the use is valid, the validation layer.

find_package(Threads REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_library(VK_SUBGROUP_LOADER vulkan HINTS "${VK_SUBGROUP_TEST_STACK}/lib" REQUIRED)
find_program(VK_SUBGROUP_VULKANINFO vulkaninfo HINTS "${VK_SUBGROUP_TEST_STACK}/bin" REQUIRED)
set(VK_SUBGROUP_WGPU "" CACHE PATH "Prefix of wgpu-native 27 and its headers, to run a WebGPU program on the driver")

# driver_shader(<output> <target environment> <source>): with source lines, which the reports quote.
macro(driver_shader output environment source)
  vk_subgroup_compile_shader(${output} ${environment} "${source}" -g)
  list(APPEND driver_shaders ${output})
endmacro()

foreach(name add compact harmless lanes last_lane overread remainder slots slow stray unbound)
  driver_shader(${name}.spv vulkan1.1 shaders/${name}.comp)
endforeach()
driver_shader(address.spv vulkan1.2 shaders/address.comp)
driver_shader(arrays.spv vulkan1.2 shaders/arrays.comp)
driver_shader(lanes-1.6.spv vulkan1.3 shaders/lanes.comp)
vk_subgroup_compile_shader(stray-bare.spv vulkan1.1 shaders/stray.comp -g0)
file(GLOB twins CONFIGURE_DEPENDS ../verify/twins/*.comp)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/twins")
foreach(source IN LISTS twins)
  cmake_path(GET source STEM LAST_ONLY name)
  driver_shader(twins/${name}.spv vulkan1.1 "${source}")
endforeach()
add_custom_target(driver-test-shaders DEPENDS ${driver_shaders} stray-bare.spv)

add_library(driver-test-gpu OBJECT gpu.cpp)
target_link_libraries(driver-test-gpu PUBLIC vk-subgroup "${VK_SUBGROUP_LOADER}" Threads::Threads)

vk_subgroup_program(dispatch dispatch.cpp)
doctest_program(driver-tests commands.cpp descriptors.cpp devices.cpp objects.cpp)
foreach(target driver-test-gpu dispatch driver-tests)
  target_compile_options(${target} PRIVATE -Wno-missing-field-initializers)
endforeach()
target_link_libraries(dispatch PRIVATE driver-test-gpu)
target_link_libraries(driver-tests PRIVATE driver-test-gpu)
target_compile_definitions(driver-tests PRIVATE "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\"")
add_dependencies(driver-tests vk-subgroup-driver driver-test-shaders)

doctest_program(run-tests requirements.cpp run.cpp save.cpp stopping.cpp)
target_link_libraries(run-tests PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(run-tests PRIVATE
  "WORK=\"${CMAKE_CURRENT_BINARY_DIR}\"" "PROGRAM=\"$<TARGET_FILE:vk-subgroup-cli>\""
  "DRIVER_FOLDER=\"$<TARGET_FILE_DIR:vk-subgroup-driver>\"" "VULKANINFO=\"${VK_SUBGROUP_VULKANINFO}\""
  "REGISTRY=\"${VK_SUBGROUP_TEST_STACK}/share/vulkan/registry/vk.xml\""
  "SAVED_CASES=\"${CMAKE_CURRENT_SOURCE_DIR}/saved\"" "DRIVER_TESTS=\"$<TARGET_FILE:driver-tests>\""
  "DISPATCH=\"$<TARGET_FILE:dispatch>\"" "INSTALL=\"'${CMAKE_COMMAND}' --install '${tools_build}'\"")
add_dependencies(run-tests vk-subgroup-cli dispatch driver-tests)

# Simulated devices have features that a layer from before Vulkan 1.4 does not know. It objects to their structs,
# and warns of their extensions under a number of its own.
file(READ "${validation_layer_folder}/VkLayer_khronos_validation.json" layer)
string(JSON layer_version GET "${layer}" layer api_version)
if(layer_version VERSION_LESS 1.4)
  list(APPEND on_lavapipe VK_LAYER_MESSAGE_ID_FILTER=VUID-VkDeviceCreateInfo-pNext-pNext:0x79de34d4)
endif()

# simulated_test(<name> <command>...): the loader finds the simulated driver alone.
function(simulated_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set(environment ${on_lavapipe})
  list(TRANSFORM environment REPLACE "^VK_DRIVER_FILES=.*"
       "VK_DRIVER_FILES=$<TARGET_FILE_DIR:vk-subgroup-driver>/vk_subgroup_icd.json")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 300)
endfunction()

foreach(suite commands descriptors devices objects)
  simulated_test(driver.${suite} driver-tests --test-suite=${suite})
endforeach()
skipped_before_headers(303 driver.vulkan-1.4)
simulated_test(driver.requirements run-tests --test-suite=requirements)
# `run` itself must turn the loader away from lavapipe.
lavapipe_test(run.command 8 run-tests --test-suite=run)
lavapipe_test(run.save 8 run-tests --test-suite=save)
lavapipe_test(run.stopping 8 run-tests --test-suite=stopping)
lavapipe_test(run.twins 8 run-tests --test-suite=twins)

# The project's own programs, which check their results, at the sizes that lavapipe cannot run.
set(on_wide_devices vk-subgroup-cli run --device amdGcn --size 128 --device amdRdna)
set(on_more_devices ${on_wide_devices} --device adrenoTurnip --device intelUhd)
lavapipe_test(simulated.probe 8 ${on_more_devices} -- "${CMAKE_COMMAND}" -E env
              VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation $<TARGET_FILE:vk-subgroup-cli> probe)
set_tests_properties(simulated.probe PROPERTIES FAIL_REGULAR_EXPRESSION "VUID|Validation")
if(VK_SUBGROUP_BUILD_EXAMPLES)
  lavapipe_test(simulated.prefix_sum 8 ${on_more_devices} -- $<TARGET_FILE:prefix_sum> 70001)
  lavapipe_test(simulated.tuned_reduction 8 ${on_wide_devices} -- $<TARGET_FILE:reduction> 1 1)
else()
  skipped_test(simulated.examples "VK_SUBGROUP_BUILD_EXAMPLES is off.")
endif()

if(VK_SUBGROUP_WGPU)
  vk_subgroup_program(webgpu webgpu.cpp)
  target_compile_options(webgpu PRIVATE -Wno-missing-field-initializers)
  target_include_directories(webgpu SYSTEM PRIVATE "${VK_SUBGROUP_WGPU}/include")
  target_link_libraries(webgpu PRIVATE "${VK_SUBGROUP_WGPU}/lib/libwgpu_native.so")
  set(sum vk-subgroup-cli run -- $<TARGET_FILE:webgpu> "${CMAKE_CURRENT_SOURCE_DIR}/shaders/sum.wgsl")
  lavapipe_test(simulated.webgpu 8 ${sum} right)
  lavapipe_test(simulated.webgpu_fault 8 ${sum} assumes_32)
  set_tests_properties(simulated.webgpu_fault PROPERTIES
    PASS_REGULAR_EXPRESSION "\nnvidia +passed +1 +none\n.*\nintelUhd:16 +exit code 1 +1 +[0-9] undefined")
else()
  skipped_test(simulated.webgpu "VK_SUBGROUP_WGPU is not set.")
endif()
