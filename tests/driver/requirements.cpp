// What Vulkan demands of a device, as the registry and the specification say it and as vulkaninfo shows it.

#include "cli/program.hpp"

#include <dlfcn.h>

#include <map>
#include <set>
#include <vector>

namespace test {
namespace {

std::string attribute(const std::string& line, const std::string& name) {
    const std::size_t start = line.find(" " + name + "=\"");
    if (start == std::string::npos) return "";
    const std::string rest = line.substr(start + name.size() + 3);
    return rest.substr(0, rest.find('"'));
}

/// What the registry lists under the versions of Vulkan. Old ones list no features.
struct Core {
    Core() {
        std::istringstream lines{read(REGISTRY)};
        bool inVersion = false;
        std::string condition;
        for (std::string line; std::getline(lines, line);) {
            if (contains(line, "<feature api=")) inVersion = attribute(line, "api") != "vulkansc";
            else if (contains(line, "</feature>")) inVersion = false;
            else if (contains(line, "<require")) condition = attribute(line, "depends");
            else if (inVersion && contains(line, "<command ")) commands.insert(attribute(line, "name"));
            else if (inVersion && contains(line, "<feature ")) features[condition].insert(attribute(line, "name"));
        }
    }

    std::set<std::string> commands;
    /// The mandatory features, by their condition: a list of extensions or features, of which any one suffices.
    std::map<std::string, std::set<std::string>> features;
};

struct Described : Shell {
    /// The members of all the structs of features and properties, and the extensions.
    [[nodiscard]] Json describe(const std::string& device) const {
        const Output output =
            shell("VK_DRIVER_FILES='" DRIVER_FOLDER "/vk_subgroup_icd.json' VK_SUBGROUP_DEVICE=" + device +
                  " '" VULKANINFO "' --json -o device.json");
        INFO(output.out, output.err);
        REQUIRE(output.status == 0);
        const Json facts = Json::parse(read(path("device.json"))).at("capabilities").at("device");
        Json all = facts.at("properties").at("VkPhysicalDeviceProperties").at("limits");
        for (const char* kind : {"features", "properties"}) {
            for (const Json& members : facts.at(kind)) all.update(members);
        }
        for (const auto& [name, revision] : facts.at("extensions").items()) all[name] = true;
        return all;
    }
};

bool holds(const std::string& condition, const Json& device) {
    std::istringstream terms{condition};
    for (std::string term; std::getline(terms, term, ',');) {
        if (device.value(term.substr(term.rfind(':') + 1), false)) return true;
    }
    return condition.empty();
}

} // namespace

TEST_SUITE_BEGIN("requirements");

TEST_CASE("the driver has every command of core Vulkan") {
    void* driver = dlopen(DRIVER_FOLDER "/libvk_subgroup_icd.so", RTLD_NOW);
    REQUIRE(driver != nullptr);
    const auto find = reinterpret_cast<void* (*)(void*, const char*)>(dlsym(driver, "vk_icdGetInstanceProcAddr"));
    const Core core;
    CHECK(core.commands.size() >= 215);
    for (const std::string& command : core.commands) {
        const bool isTheLoaders = command == "vkGetInstanceProcAddr" || command.ends_with("LayerProperties");
        CHECK_MESSAGE((isTheLoaders || find(nullptr, command.c_str()) != nullptr), command);
    }
}

TEST_CASE_FIXTURE(Described, "a device of Vulkan 1.4 has every mandatory feature") {
    Core core;
    core.features[""].insert({"robustBufferAccess", "multiview", "privateData", "textureCompressionBC"});
    for (const char* name : {"nvidia", "intelUhd"}) {
        const Json device = describe(name);
        for (const auto& [condition, features] : core.features) {
            for (const std::string& feature : holds(condition, device) ? features : std::set<std::string>{})
                CHECK_MESSAGE(device.value(feature, false), name, " lacks ", feature);
        }
    }
}

TEST_CASE_FIXTURE(Described, "only the limits of absent features are 0, and the others reach Vulkan 1.4's") {
    const Json device = describe("nvidia");
    for (const auto& [name, value] : device.items()) {
        const auto isAbout = [&name = name](const char* topic) { return contains(name, topic); };
        if (name.starts_with("max") && value.is_number() &&
            std::ranges::none_of(std::array{"Tessellation", "Geometry", "DualSrc", "Distances"}, isAbout)) {
            CHECK_MESSAGE(value != 0, name);
        }
    }
    const std::map<std::string, double> least{{"maxImageDimension2D", 8192},
                                              {"maxImageDimension3D", 512},
                                              {"maxImageArrayLayers", 2048},
                                              {"maxSamplerAllocationCount", 4000},
                                              {"maxSamplerLodBias", 14},
                                              {"maxFramebufferWidth", 7680},
                                              {"maxColorAttachments", 8},
                                              {"maxDrawIndexedIndexValue", UINT32_MAX},
                                              {"maxMultiviewInstanceIndex", (1U << 27U) - 1},
                                              {"maxPerStageUpdateAfterBindResources", 500000},
                                              {"maxDescriptorSetUpdateAfterBindSampledImages", 500000}};
    for (const auto& limit : least) CHECK_MESSAGE(device.at(limit.first).get<double>() >= limit.second, limit.first);
}

TEST_CASE_FIXTURE(Described, "the conformance version and the subgroup extensions are the imitated device's") {
    const Json nvidia = describe("nvidia");
    CHECK(nvidia.at("conformanceVersion") == Json{{"major", 1}, {"minor", 4}, {"subminor", 1}, {"patch", 0}});
    CHECK(nvidia.at("shaderSubgroupClock") == true);
    CHECK(nvidia.contains("VK_KHR_shader_quad_control"));
    const Json layered = describe("d3d12Amd");
    CHECK(layered.at("conformanceVersion").at("major") == 0);
    CHECK(!layered.contains("VK_KHR_shader_clock"));
}

TEST_SUITE_END();

} // namespace test
