#include "cases.hpp"

#include <cstdint>
#include <initializer_list>

namespace proof {
namespace {

using vksg::Shader;
using vksg::spirvVersion;
using vksg::Workgroup;
using Workgroups = std::initializer_list<Workgroup>;

constexpr VkShaderStageFlagBits compute = VK_SHADER_STAGE_COMPUTE_BIT;
constexpr VkSubgroupFeatureFlags basic = VK_SUBGROUP_FEATURE_BASIC_BIT;

void addComputeShaders(std::vector<Shader>& shaders, std::uint32_t version) {
    for (const std::uint32_t x : {1U, 4U, 16U, 32U, 48U, 64U, 96U, 128U, 512U, 1024U, 2048U}) {
        shaders.push_back({compute, version, {x, 1, 1}});
    }
    for (const Workgroup& workgroup : Workgroups{{8, 8, 1}, {32, 32, 1}, {64, 8, 4}, {1, 2048, 1}, {1, 1, 128}}) {
        shaders.push_back({compute, version, workgroup});
    }
    for (const std::uint32_t cluster : {16U, 64U}) {
        shaders.push_back({compute, version, {64, 1, 1}, cluster, basic | VK_SUBGROUP_FEATURE_CLUSTERED_BIT});
    }
    // One subgroup wide, whatever the size.
    for (const std::uint32_t rows : {1U, 32U}) {
        const auto shapeAt = [&](vksg::SubgroupSize size) { return vksg::Shape{{size.value(), rows, 1}}; };
        shaders.push_back(
            {.spirvVersion = version, .workgroup = {8, rows, 1}, .shapeBySize = vksg::shapesBySize(shapeAt)});
    }
}

/// Shared memory, and code that reads gl_SubgroupSize.
void addSizedShaders(std::vector<Shader>& shaders, std::uint32_t version) {
    for (const std::uint64_t bytes : {16384U, 32772U, 65540U})
        shaders.push_back({.spirvVersion = version, .workgroup = {64, 1, 1}, .sharedMemory = bytes});
    // One subgroup wide, with an array of so many words divided by the size.
    for (const std::uint32_t words : {64U, 1U << 18U}) {
        const auto shapeAt = [&](vksg::SubgroupSize size) {
            const std::uint32_t length = words / size.value();
            return vksg::Shape{{size.value(), 1, 1}, 1, 4ULL * length, length == 0 ? std::optional{0U} : std::nullopt};
        };
        shaders.push_back({.spirvVersion = version,
                           .workgroup = {8, 1, 1},
                           .sharedMemory = words / 2,
                           .shapeBySize = vksg::shapesBySize(shapeAt)});
    }
    Shader reader{.spirvVersion = version,
                  .workgroup = {48, 1, 1},
                  .declaredOperations = basic,
                  .uses = {vksg::Use::eSubgroupSize}};
    shaders.push_back(reader);
    reader.workgroup = {128, 1, 1};
    shaders.push_back(reader);
    // A cluster of 32 that runs only if gl_SubgroupSize is at least that.
    reader.clusterSize = 32;
    reader.operations = basic | VK_SUBGROUP_FEATURE_CLUSTERED_BIT;
    reader.clusterBySize = {1, 1, 1, 1, 1, 32, 32, 32};
    shaders.push_back(reader);
}

void addGraphicsShaders(std::vector<Shader>& shaders, std::uint32_t version) {
    for (const VkShaderStageFlagBits stage : {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT}) {
        shaders.push_back({stage, version});
        shaders.push_back(
            {.stage = stage, .spirvVersion = version, .operations = basic | VK_SUBGROUP_FEATURE_QUAD_BIT});
    }
}

void addMeshShaders(std::vector<Shader>& shaders, std::uint32_t version) {
    for (const VkShaderStageFlagBits stage : {VK_SHADER_STAGE_TASK_BIT_EXT, VK_SHADER_STAGE_MESH_BIT_EXT}) {
        for (const Workgroup& workgroup : Workgroups{{8, 8, 1}, {32, 1, 1}, {128, 1, 1}, {64, 8, 1}, {1024, 1, 1}}) {
            shaders.push_back({stage, version, workgroup});
        }
        if (version < spirvVersion(1, 6)) continue;
        for (const Workgroup& workgroup : Workgroups{{1, 2048, 1}, {1, 1, 2048}}) {
            shaders.push_back({stage, version, workgroup});
        }
    }
}

void addMatrixShaders(std::vector<Shader>& shaders, std::uint32_t version) {
    for (const Workgroup& workgroup : Workgroups{{4, 16, 1}, {32, 1, 1}, {64, 1, 1}}) {
        shaders.push_back({.spirvVersion = version, .workgroup = workgroup, .uses = {vksg::Use::eSubgroupMatrix}});
    }
    for (const Workgroup& workgroup : Workgroups{{16, 4, 1}, {96, 1, 1}, {128, 1, 1}, {512, 1, 1}}) {
        shaders.push_back({.spirvVersion = version, .workgroup = workgroup, .uses = {vksg::Use::eWorkgroupMatrix}});
    }
}

} // namespace

std::vector<Shader> sweptShaders() {
    std::vector<Shader> shaders{
        {compute, spirvVersion(1, 0), {64, 1, 1}},
        {compute, spirvVersion(1, 4), {64, 1, 1}},
        {.spirvVersion = spirvVersion(1, 3), .workgroup = {64, 1, 1}, .features = {vksg::Feature::eMaintenance4}},
    };
    // Each on both sides of SPIR-V 1.6, where the rules change.
    for (const std::uint32_t minor : {3U, 6U}) {
        addComputeShaders(shaders, spirvVersion(1, minor));
        addSizedShaders(shaders, spirvVersion(1, minor));
        addGraphicsShaders(shaders, spirvVersion(1, minor));
    }
    for (const std::uint32_t minor : {5U, 6U}) {
        addMeshShaders(shaders, spirvVersion(1, minor));
        addMatrixShaders(shaders, spirvVersion(1, minor));
    }
    return shaders;
}

std::vector<Wish> sweptWishes() {
    std::vector<Wish> sizes{
        {},
        {.any = true},
        {.listed = {8, 32, 128}},
        {.preferred = {32}},
        {.preferred = {16, 64}},
        {.between = Sizes{4, 64}, .preferred = {128, 8}},
        {.between = Sizes{16, 64}, .clamp = 8},
    };
    for (const std::uint32_t size : everySize) sizes.push_back({.required = size});
    for (const Sizes range : {Sizes{1, 8}, Sizes{8, 32}, Sizes{16, 32}, Sizes{32, 128}})
        sizes.push_back({.between = range});
    for (const std::uint32_t lanes : {0U, 16U, 46U, 1000U}) sizes.push_back({.clamp = lanes});

    std::vector<Wish> wishes;
    for (Wish wish : sizes) {
        for (const bool full : {false, true}) {
            for (const bool constant : {false, true}) {
                wish.full = full;
                wish.constant = constant;
                wishes.push_back(wish);
            }
        }
    }
    return wishes;
}

} // namespace proof
