// Prints where the library looks for each feature, and with no name each struct's length, for feature_places.py.

#include <vk_subgroup/c_api.hpp>

#include <iostream>

int main() {
    using namespace vksg::detail;
    const auto print = [](std::string_view name, std::string_view extension, MemberPlace place) {
        if (place.sType != 0) std::cout << name << ',' << extension << ',' << place.sType << ',' << place.index << '\n';
    };
    for (const FeatureInfo& feature : featureInfos) {
        print(feature.name, feature.extension, feature.single);
        print(feature.name, "", feature.aggregate);
    }
    print("multiview", "", {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, 4});
    print("meshShader", "VK_EXT_mesh_shader", {meshFeatures, 1});
    print("meshShader", "VK_NV_mesh_shader", {meshFeaturesNV, 1});
    print("rayTracingPipeline", "VK_KHR_ray_tracing_pipeline", {rayTracingFeatures, 0});
    print("cooperativeMatrixSupportedStages", "", {cooperativeMatrixProperties, 0});
    print("cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", "", {cooperativeMatrix2Properties, 0});

    const auto printLength = [](std::uint32_t sType) { std::cout << ",," << sType << ',' << membersOf(sType) << '\n'; };
    for (const std::uint32_t sType : {49U, vulkan12Features, vulkan13Features, vulkan14Features}) printLength(sType);
    for (const std::uint32_t single : singleMemberStructs) printLength(1'000'000'000 + single);
    for (const StructLength longer : longerStructs) printLength(1'000'000'000 + longer.sType);
}
