#include "devices/json_facts.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <unordered_map>

namespace tools::json {
namespace {

Description readBlock(const Json& block, std::string_view name) {
    expect(block.is_object(), name, "an object");
    Description description;
    for (const auto& [extension, revision] : members(member(block, "extensions"), "extensions"))
        readExtension(extension, revision, description);
    for (const auto& [structName, features] : members(member(block, "features"), "features"))
        readStruct(features, structName, description);
    for (const auto& [structName, properties] : members(member(block, "properties"), "properties")) {
        readStruct(properties, structName, description);
        readStruct(member(properties, "limits"), "limits", description);
    }
    return description;
}

/// The extensions that vulkan.gpuinfo.org is known to put in the profiles that it exports. It leaves newer ones out.
constexpr std::array<std::string_view, 21> exportedExtensions{"VK_AMD_shader_ballot",
                                                              "VK_EXT_mesh_shader",
                                                              "VK_EXT_shader_object",
                                                              "VK_EXT_shader_subgroup_ballot",
                                                              "VK_EXT_shader_subgroup_vote",
                                                              "VK_KHR_cooperative_matrix",
                                                              "VK_KHR_maintenance4",
                                                              "VK_KHR_pipeline_executable_properties",
                                                              "VK_KHR_portability_subset",
                                                              "VK_KHR_ray_tracing_pipeline",
                                                              "VK_KHR_shader_clock",
                                                              "VK_KHR_shader_subgroup_extended_types",
                                                              "VK_KHR_shader_subgroup_uniform_control_flow",
                                                              "VK_KHR_spirv_1_4",
                                                              "VK_NV_compute_shader_derivatives",
                                                              "VK_NV_cooperative_matrix",
                                                              "VK_NV_mesh_shader",
                                                              "VK_NV_ray_tracing",
                                                              "VK_NV_ray_tracing_invocation_reorder",
                                                              "VK_NV_shader_sm_builtins",
                                                              "VK_NV_shader_subgroup_partitioned"};

struct Blocks {
    std::unordered_map<std::string_view, Description> byName;
    Description together; ///< All of the file's capability blocks merged, to tell which extensions its author knew of.
};

/// Marks the extensions that the device may have although its profile does not list them.
void markUnlisted(Description& description, const std::string& key, const Json& profile, const Blocks& blocks) {
    const std::string remark = textOf(profile, "description");
    const bool isExport = remark.starts_with("Exported from https://vulkan.gpuinfo.org");
    const bool fromGpuinfo = key.starts_with("VP_GPUINFO_") || remark.find("gpuinfo.org") != std::string::npos;
    const bool hidesMeshShaders =
        (description.entry("supportedStages").value.value_or(Fact::Value{})[0] & VK_SHADER_STAGE_MESH_BIT_EXT) != 0 &&
        description.entry("meshShader").revision + description.entry("meshShader (NV)").revision == 0 && !isExport;
    for (std::size_t index = 0; index < facts().size(); ++index) {
        const std::string_view extension = facts()[index].origin.extension;
        const bool recorded = !fromGpuinfo || extension.empty() || blocks.together.entries[index].revision != 0 ||
                              extension == VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME ||
                              (isExport && std::ranges::count(exportedExtensions, extension) != 0);
        description.entries[index].mayBeUnlisted =
            !recorded || (hidesMeshShaders && extension.ends_with("_mesh_shader"));
    }
}

Device readProfile(const std::string& key, const Json& profile, const Blocks& blocks) {
    const Json& names = member(profile, "capabilities");
    expect(names.is_array(), "capabilities", "a list of names");
    const auto isOf = [&](std::string_view author) { return key.starts_with(author); };
    const auto noDevice = [](const std::string& sign) {
        return std::runtime_error("It " + sign +
                                  ", so it states minimum requirements and describes no single device: "
                                  "a GPU that meets them may run other sizes. Check against real devices instead.");
    };
    if (isOf("VP_KHR_") || isOf("VP_LUNARG_") || isOf("VP_ANDROID_"))
        throw noDevice("is from Khronos, LunarG or Android");
    if (!member(profile, "profiles").empty() || std::ranges::any_of(names, &Json::is_array))
        throw noDevice("has alternatives or builds on other profiles");
    Description description;
    for (const Json& name : names) {
        expect(name.is_string(), "capabilities", "a list of names");
        const auto& text = name.get_ref<const std::string&>();
        const auto block = blocks.byName.find(text);
        expect(block != blocks.byName.end(), text, "among the file's capabilities");
        description.add(block->second);
    }
    if (!description.namesDevice) throw noDevice("has no vendorID, device name or driver");
    const std::optional<std::uint32_t> minor = parseVulkanMinor(textOf(profile, "api-version"));
    expect(minor.has_value(), "api-version", "a Vulkan version such as \"1.3.0\"");
    markUnlisted(description, key, profile, blocks);
    const std::string label = textOf(profile, "label");
    return description.device(key, label.empty() ? key : label, minor.value_or(0));
}

/// Calls `read` with the key and value of each member of a JSON object. If that throws, the key is added to the error.
void readEach(const Json& object, const std::string& kind, const auto& read) {
    for (const auto& [key, value] : members(object, kind)) {
        try {
            read(key, value);
        } catch (const std::runtime_error& error) {
            throw BadInput{"In " + kind + " \"" + printable(key, 100) + '"', error.what()};
        }
    }
}

} // namespace

std::vector<Device> readProfiles(const Json& file) {
    Blocks blocks;
    readEach(member(file, "capabilities"), "capabilities", [&](const std::string& name, const Json& block) {
        blocks.together.add(blocks.byName[name] = readBlock(block, name));
    });
    std::vector<Device> devices;
    readEach(member(file, "profiles"), "profile", [&](const std::string& key, const Json& profile) {
        devices.push_back(readProfile(key, profile, blocks));
    });
    return devices;
}

} // namespace tools::json
