vk_subgroup_part(report failure.cpp finding.cpp finding_text.cpp json.cpp sizes_text.cpp waivers.cpp)
target_link_libraries(vk-subgroup-report PUBLIC vk-subgroup vk-subgroup-support nlohmann_json::nlohmann_json)
