# Imports the tools that another build folder exports, so that one build of them can be tested on several Vulkan stacks.
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(Threads REQUIRED)
include("${VK_SUBGROUP_PREBUILT_TOOLS}/tools/targets.cmake")
