#include "devices/device_file.hpp"

#include "devices/description.hpp"
#include "input/files.hpp"
#include "input/numbers.hpp"
#include "output/device_facts.hpp"
#include "output/terminal.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <new>
#include <string_view>
#include <unordered_map>

namespace cli {
namespace {

using Json = nlohmann::json;
using Indices = std::unordered_map<std::string, std::size_t>;
using Bits = std::unordered_map<std::string, std::uint32_t>;

constexpr std::string_view expected =
    "A device file is JSON in UTF-8: the file that `vulkaninfo --json` writes, or a report or profile from "
    "vulkan.gpuinfo.org.";

/// While this lives, running out of memory ends the program with a message. An exception would not get far, because
/// a JSON value needs memory to be destroyed.
class MemoryGuard {
public:
    explicit MemoryGuard(const std::string& path) {
        message() = problemLine(path + ": There is not enough memory to read this file.");
        before_ = std::set_new_handler([] {
            static_cast<void>(std::fputs(message().c_str(), stderr));
            std::_Exit(2);
        });
    }
    MemoryGuard(const MemoryGuard&) = delete;
    MemoryGuard& operator=(const MemoryGuard&) = delete;
    ~MemoryGuard() { std::set_new_handler(before_); }

private:
    static std::string& message() {
        static std::string text;
        return text;
    }

    std::new_handler before_ = nullptr;
};

/// Runs before the parser, whose own hook for depth takes quadratic time in a file of many profiles.
void checkNesting(std::string_view text) {
    constexpr int deepest = 64;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (letter == '"') {
            for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1U : 0U;
        } else if (letter == ']' || letter == '}') {
            --depth;
        } else if ((letter == '[' || letter == '{') && ++depth > deepest) {
            throw std::runtime_error("It is nested deeper than the limit of " + std::to_string(deepest) + " levels.");
        }
    }
}

Json parse(const std::string& text) {
    checkNesting(text);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw BadInput{"Not valid JSON",
                       printable(cause.substr(cause.find(' ') + 1), 200).append(". ").append(expected)};
    }
}

void expect(bool holds, std::string_view name, std::string_view kind) {
    if (!holds) throw std::runtime_error('"' + printable(name, 100) + "\" is not " + std::string{kind} + '.');
}

/// Null if there is none.
const Json& member(const Json& object, std::string_view name) {
    static const Json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

/// Empty unless the member is a string.
std::string textOf(const Json& object, std::string_view name) {
    const Json& value = member(object, name);
    return value.is_string() ? value.get<std::string>() : "";
}

/// Exporters write null or [] for an object without members.
const Json::object_t& members(const Json& object, std::string_view name) {
    static const Json::object_t none;
    expect(object.is_object() || object.empty(), name, "an object");
    return object.is_object() ? object.get_ref<const Json::object_t&>() : none;
}

/// The same for a list.
const Json::array_t& elements(const Json& list, std::string_view name) {
    static const Json::array_t none;
    expect(list.is_array() || list.empty(), name, "a list");
    return list.is_array() ? list.get_ref<const Json::array_t&>() : none;
}

/// Reports put many numbers in quotes.
std::uint32_t readNumber(const Json& value, std::string_view name) {
    if (const auto quoted =
            value.is_string() ? parseInteger<std::uint32_t>(value.get_ref<const std::string&>()) : std::nullopt)
        return *quoted;
    const double number = value.is_number() ? value.get<double>() : -1;
    expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number), name,
           "a whole number from 0 to 4294967295");
    return static_cast<std::uint32_t>(number);
}

/// By Vulkan's names, up to "_BIT": what follows that depends on the exporter's headers.
Bits bitsByName(const std::string& prefix, BitName nameOf) {
    Bits bits;
    for (const auto& [bit, name] : namedBits(nameOf)) {
        std::string spelt = upperCase(std::string{name});
        std::ranges::replace(spelt, '-', '_');
        bits[prefix + spelt] = bit;
    }
    return bits;
}

std::uint32_t readFlags(const Json& flags, std::string_view name, const Bits& bits) {
    if (flags.is_number() || flags.is_string()) return readNumber(flags, name);
    expect(flags.is_array(), name, "a list of flags");
    std::uint32_t singles = 0;
    std::uint32_t groups = 0;
    bool hasSingles = false;
    for (const Json& flag : flags) {
        expect(flag.is_string(), name, "a list of flags");
        const auto& text = flag.get_ref<const std::string&>();
        if (text == "VK_SHADER_STAGE_ALL") groups |= VK_SHADER_STAGE_ALL;
        else if (text == "VK_SHADER_STAGE_ALL_GRAPHICS") groups |= VK_SHADER_STAGE_ALL_GRAPHICS;
        else hasSingles = true;
        if (const auto bit = bits.find(text.substr(0, text.rfind("_BIT"))); bit != bits.end()) singles |= bit->second;
    }
    // vulkan.gpuinfo.org lists a group of stages whenever any one of them is set.
    return hasSingles ? singles : groups;
}

Fact::Value readValue(const Json& value, std::string_view name, Fact::Kind kind) {
    static const Bits stages = bitsByName("VK_SHADER_STAGE_", vksg::stageName);
    static const Bits operations = bitsByName("VK_SUBGROUP_FEATURE_", vksg::operationName);
    switch (kind) {
    case Fact::Kind::eStages: return {readFlags(value, name, stages)};
    case Fact::Kind::eOperations: return {readFlags(value, name, operations)};
    case Fact::Kind::eNumber: return {readNumber(value, name)};
    case Fact::Kind::eWorkgroup:
        expect(value.is_array() && value.size() == 3, name, "a list of three numbers");
        return {readNumber(value[0], name), readNumber(value[1], name), readNumber(value[2], name)};
    default:
        expect(value.is_boolean() || value == 0 || value == 1, name, "true or false");
        return {value == true || value == 1 ? VK_TRUE : VK_FALSE};
    }
}

/// The place in facts() of each member of Vulkan's structs. A member has one name in core, EXT and KHR structs.
Indices indexFacts() {
    Indices indices;
    for (std::size_t index = 0; index < facts().size(); ++index) indices.emplace(facts()[index].name, index);
    // VkPhysicalDeviceVulkan11Properties renames these.
    indices.emplace("subgroupSupportedStages", indices.at("supportedStages"));
    indices.emplace("subgroupSupportedOperations", indices.at("supportedOperations"));
    indices.emplace("subgroupQuadOperationsInAllStages", indices.at("quadOperationsInAllStages"));
    return indices;
}

/// Exporters mangle and suffix the names of drivers.
void readDriver(std::string_view name, const Json& value, Description& description) {
    const std::string text = upperCase(value.is_string() ? value.get<std::string>() : value.dump());
    const std::uint32_t number = parseInteger<std::uint32_t>(text).value_or(0);
    if (name == "driverID" && (number != 0 || text.starts_with("VK_DRIVER_ID_"))) description.hasDriverId = true;
    if (text.find("MOLTENVK") != std::string::npos || (name == "driverID" && number == VK_DRIVER_ID_MOLTENVK))
        description.namesMoltenVk = true;
}

/// NV's structs use the names of their successors' members for facts of their own.
std::optional<std::size_t> findFact(const std::string& name, bool inNV) {
    static const Indices indices = indexFacts();
    if (const auto own = inNV ? indices.find(name + " (NV)") : indices.end(); own != indices.end()) return own->second;
    const auto found = indices.find(name);
    if (found == indices.end() || inNV != facts()[found->second].origin.extension.starts_with("VK_NV_"))
        return std::nullopt;
    return found->second;
}

void readMember(const std::string& name, const Json& value, bool inNV, Description& description) {
    if (value.is_null() || (value.is_string() && value.get_ref<const std::string&>().empty())) return;
    const bool ofDriver = name == "driverID" || name == "driverName";
    if (ofDriver) readDriver(name, value, description);
    if (ofDriver || name == "vendorID" || name == "deviceID" || name == "deviceName") description.namesDevice = true;
    if (const auto index = findFact(name, inNV))
        description.entries[*index].state(readValue(value, name, facts()[*index].kind));
}

void readStruct(const Json& vulkanStruct, std::string_view structName, Description& description) {
    for (const auto& [name, value] : members(vulkanStruct, structName))
        readMember(name, value, structName.ends_with("NV"), description);
}

void readExtension(const std::string& extension, const Json& revision, Description& description) {
    for (std::size_t index = 0; const Fact& fact : facts()) {
        Description::Entry& entry = description.entries[index++];
        if (!extension.empty() && extension == fact.origin.extension)
            entry.revision = std::max(readNumber(revision, extension), 1U);
    }
}

/// A report, as vulkan.gpuinfo.org stores it.
Device readReport(const Json& report, const std::string& key) {
    const Json& properties = member(report, "properties");
    Description description;
    for (const Json& extension : elements(member(report, "extensions"), "extensions"))
        readExtension(textOf(extension, "extensionName"), member(extension, "specVersion"), description);
    for (const char* name : {"limits", "subgroupProperties"}) readStruct(member(properties, name), name, description);
    for (const Json* part : {&report, &member(report, "core11"), &member(report, "core12"), &member(report, "core13"),
                             &member(report, "core14")}) {
        for (const char* name : {"features", "properties"}) readStruct(member(*part, name), name, description);
    }
    for (const auto& [list, valueName] : {std::pair{"devicefeatures2", "supported"}, {"deviceproperties2", "value"}}) {
        for (const Json& item : elements(member(member(report, "extended"), list), list)) {
            readMember(textOf(item, "name"), member(item, valueName), textOf(item, "extension").starts_with("VK_NV_"),
                       description);
        }
    }
    const std::string label = textOf(properties, "deviceName") + " (" + textOf(member(report, "environment"), "name") +
                              ", " + textOf(properties, "driverVersionText") + ")";
    return description.device(key, label,
                              VK_API_VERSION_MINOR(readNumber(member(properties, "apiVersion"), "apiVersion")));
}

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
    Description together; ///< Shows which extensions the file's maker knew of.
};

/// Marks the extensions that the device may have although its profile does not list them.
void markUnrecorded(Description& description, const std::string& key, const Json& profile, const Blocks& blocks) {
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
        description.entries[index].unrecorded = !recorded || (hidesMeshShaders && extension.ends_with("_mesh_shader"));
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
    markUnrecorded(description, key, profile, blocks);
    const std::string label = textOf(profile, "label");
    return description.device(key, label.empty() ? key : label, minor.value_or(0));
}

/// Calls `read` with the key and value of each member of `object`, and adds the key to what that throws.
void readEach(const Json& object, const std::string& kind, const auto& read) {
    for (const auto& [key, value] : members(object, kind)) {
        try {
            read(key, value);
        } catch (const std::runtime_error& error) {
            throw BadInput{"In " + kind + " \"" + printable(key, 100) + '"', error.what()};
        }
    }
}

std::vector<Device> readProfiles(const Json& file) {
    const Json& profiles = member(file, "profiles");
    if (!profiles.is_object() || profiles.empty())
        throw std::runtime_error("It describes no device. " + std::string{expected});
    Blocks blocks;
    readEach(member(file, "capabilities"), "capabilities", [&](const std::string& name, const Json& block) {
        blocks.together.add(blocks.byName[name] = readBlock(block, name));
    });
    std::vector<Device> devices;
    readEach(profiles, "profile", [&](const std::string& key, const Json& profile) {
        devices.push_back(readProfile(key, profile, blocks));
    });
    return devices;
}

} // namespace

std::vector<Device> readDeviceFile(const std::string& path) {
    const MemoryGuard guard{path};
    const std::string text = readFile(path);
    try {
        const Json file = parse(text);
        if (!member(file, "properties").contains("apiVersion")) return readProfiles(file);
        return {readReport(file, std::filesystem::path{path}.filename().string())};
    } catch (const std::runtime_error& error) {
        throw BadInput{path, error.what()};
    }
}

} // namespace cli
