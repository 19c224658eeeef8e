include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-vulkan-headers.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-targets.cmake")

# These two are installed only with the program.
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-cli-targets.cmake" OPTIONAL)
include("${CMAKE_CURRENT_LIST_DIR}/vk-subgroup-check.cmake" OPTIONAL)
