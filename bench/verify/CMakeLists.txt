vk_subgroup_program(tree-sum-dispatch dispatch.cpp "${PROJECT_SOURCE_DIR}/tests/simulator/device.cpp")
target_include_directories(tree-sum-dispatch PRIVATE "${PROJECT_SOURCE_DIR}/tests")
vk_subgroup_shaders(tree-sum-dispatch vulkan1.1 tree_sum.comp)
