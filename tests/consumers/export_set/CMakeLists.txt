# A library that has vk-subgroup in its interface, and installs a package of its own.
cmake_minimum_required(VERSION 3.21)
project(engine CXX)

include(FetchContent)
FetchContent_Declare(vk-subgroup GIT_REPOSITORY "${VK_SUBGROUP_URL}" GIT_TAG main)
set(VK_SUBGROUP_INSTALL ON)
FetchContent_MakeAvailable(vk-subgroup)

add_library(engine INTERFACE)
target_link_libraries(engine INTERFACE vk-subgroup::vk-subgroup)
install(TARGETS engine EXPORT engine-targets)
install(EXPORT engine-targets NAMESPACE engine:: DESTINATION share/cmake/engine)
install(FILES engine-config.cmake DESTINATION share/cmake/engine)
