include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-vulkan-headers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-check.cmake")

# This is installed only with the program.
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-cli-targets.cmake" OPTIONAL)
