vk_subgroup_part(support files.cpp scalar.cpp text.cpp)
target_link_libraries(vk-subgroup-support PUBLIC fmt::fmt)
