# Each folder uses only those that come before it here.

find_package(fmt 8 REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(Threads REQUIRED)
include(../cmake/unity.cmake)

# vk_subgroup_part(<name> <source>...): a library that the program and the driver can both link.
function(vk_subgroup_part name)
  add_library(vk-subgroup-${name} STATIC ${ARGN})
  target_include_directories(vk-subgroup-${name} PUBLIC "${PROJECT_SOURCE_DIR}/tools")
  set_target_properties(vk-subgroup-${name} PROPERTIES CXX_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
endfunction()

add_subdirectory(simulator)
add_subdirectory(support)
add_subdirectory(report)
add_subdirectory(devices)
add_subdirectory(verifier)
add_subdirectory(cli)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_subdirectory(driver)
endif()

vk_subgroup_targets_below(targets .)
vk_subgroup_unity(${targets})
if(PROJECT_IS_TOP_LEVEL)
  # For VK_SUBGROUP_PREBUILT_TOOLS. The first line makes the tools refer to the library by its alias.
  export(TARGETS vk-subgroup NAMESPACE vk-subgroup:: FILE library.cmake)
  export(TARGETS ${targets} FILE targets.cmake)
endif()
