include(CMakeFindDependencyMacro)
find_dependency(vk-subgroup)
include("${CMAKE_CURRENT_LIST_DIR}/engine-targets.cmake")
