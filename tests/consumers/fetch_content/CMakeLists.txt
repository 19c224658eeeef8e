cmake_minimum_required(VERSION 3.21)
project(app CXX)

# An application may bring Vulkan::Headers of its own.
add_library(Vulkan::Headers INTERFACE IMPORTED)
target_compile_options(Vulkan::Headers INTERFACE -DOWN_VULKAN_HEADERS)

include(FetchContent)
find_package(Git REQUIRED) # FetchContent would do this, and its functions would count as ours.
FetchContent_Declare(vk-subgroup GIT_REPOSITORY "${VK_SUBGROUP_URL}" GIT_TAG main)
get_cmake_property(commands_before COMMANDS)
FetchContent_MakeAvailable(vk-subgroup)

# The library alone leaves one function behind, and only the options that a consumer can use.
get_cmake_property(commands COMMANDS)
get_cmake_property(options CACHE_VARIABLES)
list(REMOVE_ITEM commands ${commands_before} vk_subgroup_check)
list(FILTER commands EXCLUDE REGEX "^(_|cmake_)") # CMake's own.
list(FILTER options INCLUDE REGEX "^VK_SUBGROUP_")
list(REMOVE_ITEM options VK_SUBGROUP_URL VK_SUBGROUP_BUILD_CLI VK_SUBGROUP_INSTALL VK_SUBGROUP_PROGRAM)
if(options OR (commands AND NOT VK_SUBGROUP_BUILD_CLI))
  message(FATAL_ERROR "vk-subgroup leaks ${commands} ${options}")
endif()

add_executable(app first.cpp)
target_link_libraries(app PRIVATE vk-subgroup::vk-subgroup ${CMAKE_DL_LIBS})

if(WITH_CHECK)
  vk_subgroup_check(shaders SHADERS first.spv REQUEST --size 32)
endif()
