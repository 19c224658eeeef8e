cmake_minimum_required(VERSION 3.21)
project(app CXX)

find_package(vk-subgroup CONFIG REQUIRED)

add_executable(app first.cpp)
target_link_libraries(app PRIVATE vk-subgroup::vk-subgroup ${CMAKE_DL_LIBS})
