// Prints where the library looks for each feature, for feature_places.py.

#include <vk_subgroup/c_api.hpp>

#include <iostream>

int main() {
    using namespace vksg::detail;
    const auto print = [](std::string_view name, std::string_view extension, MemberPlace place) {
        if (place.in.sType == 0) return;
        const std::size_t members =
            (sizeOfFeatureStruct(place.in.sType) - offsetof(FeatureStruct, members)) / sizeof(VkBool32);
        std::cout << name << ',' << extension << ',' << place.in.sType << ',' << members << ',' << place.index << '\n';
    };
    for (const auto& [feature, single, aggregate] : featurePlaces) {
        print(toString(feature), describe(feature).extension, single);
        print(toString(feature), "", aggregate);
    }
    print("multiview", "", {{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES}, 4});
    print("meshShader", "VK_EXT_mesh_shader", {meshFeatures, 1});
    print("meshShader", "VK_NV_mesh_shader", {meshFeaturesNV, 1});
    print("rayTracingPipeline", "VK_KHR_ray_tracing_pipeline", {rayTracingFeatures, 0});
    print("cooperativeMatrixSupportedStages", "", {{cooperativeMatrixProperties}, 0});
    print("cooperativeMatrixWorkgroupScopeMaxWorkgroupSize", "", {{cooperativeMatrix2Properties}, 0});
}
