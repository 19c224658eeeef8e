cmake_minimum_required(VERSION 3.21)
project(app CXX)

# An application may bring Vulkan::Headers of its own.
add_library(Vulkan::Headers INTERFACE IMPORTED)
target_compile_options(Vulkan::Headers INTERFACE -DOWN_VULKAN_HEADERS)

include(FetchContent)
FetchContent_Declare(vk-subgroup GIT_REPOSITORY "${VK_SUBGROUP_URL}" GIT_TAG main)
FetchContent_MakeAvailable(vk-subgroup)

add_executable(app first.cpp)
target_link_libraries(app PRIVATE vk-subgroup::vk-subgroup ${CMAKE_DL_LIBS})

if(VK_SUBGROUP_BUILD_CLI)
  vk_subgroup_check(shaders SHADERS first.spv REQUEST --size 32)
endif()
