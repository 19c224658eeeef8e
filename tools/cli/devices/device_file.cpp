#include "devices/device_file.hpp"

#include "devices/description.hpp"
#include "input/files.hpp"
#include "output/terminal.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <unordered_map>

namespace cli {
namespace {

using Json = nlohmann::json;
using Indices = std::unordered_map<std::string, std::size_t>;
using Bits = std::unordered_map<std::string, std::uint32_t>;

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
            throw std::runtime_error("Nested deeper than the limit of " + std::to_string(deepest) + " levels");
        }
    }
}

Json parse(const std::string& text) {
    checkNesting(text);
    try {
        return Json::parse(text);
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        throw BadInput{"Not valid JSON", printable(cause.substr(cause.find(' ') + 1), 200)};
    }
}

void expect(bool holds, std::string_view name, std::string_view kind) {
    if (!holds) throw std::runtime_error('"' + printable(name, 100) + "\" is not " + std::string{kind});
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

std::uint32_t readNumber(const Json& value, std::string_view name) {
    const double number = value.is_number() ? value.get<double>() : -1;
    expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number), name,
           "a whole number from 0 to 4294967295");
    return static_cast<std::uint32_t>(number);
}

/// By Vulkan's names, up to "_BIT": what follows that depends on the exporter's headers.
Bits bitsByName(const std::string& prefix, std::span<const vksg::detail::NamedBit> names) {
    Bits bits;
    for (const auto& [bit, name] : names) {
        std::string spelt = upperCase(std::string{name});
        std::ranges::replace(spelt, '-', '_');
        bits[prefix + spelt] = bit;
    }
    return bits;
}

std::uint32_t readFlags(const Json& flags, std::string_view name, const Bits& bits) {
    if (flags.is_number()) return readNumber(flags, name);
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
    static const Bits stages = bitsByName("VK_SHADER_STAGE_", vksg::detail::stageNames);
    static const Bits operations = bitsByName("VK_SUBGROUP_FEATURE_", vksg::detail::operationNames);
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
void readDriver(const Json& properties, Description& description) {
    const Json& id = member(properties, "driverID");
    const std::string idName = textOf(properties, "driverID");
    const std::string names = upperCase(idName + textOf(properties, "driverName"));
    if (idName.starts_with("VK_DRIVER_ID_") || (id.is_number() && id != 0)) description.hasDriverId = true;
    if (names.find("MOLTENVK") != std::string::npos || id == +VK_DRIVER_ID_MOLTENVK) description.namesMoltenVk = true;
}

void readStruct(const Json& vulkanStruct, std::string_view structName, Description& description) {
    static const Indices indices = indexFacts();
    // NV's first mesh shader and matrix extensions use the names of their successors for facts of their own.
    const bool namesake = structName.ends_with("NV") && !structName.starts_with("VkPhysicalDeviceCooperativeMatrix2");
    for (const auto& [name, value] : members(vulkanStruct, structName)) {
        const auto index = namesake ? indices.find(name + " (NV)") : indices.find(name);
        if (index == indices.end() || value.is_null()) continue;
        description.entries[index->second].state(readValue(value, name, facts()[index->second].kind));
    }
}

Description readBlock(const Json& block, std::string_view name) {
    expect(block.is_object(), name, "an object");
    Description description;
    for (const auto& [extension, revision] : members(member(block, "extensions"), "extensions")) {
        for (std::size_t index = 0; const Fact& fact : facts()) {
            Description::Entry& entry = description.entries[index++];
            if (!extension.empty() && extension == fact.origin.extension)
                entry.revision = readNumber(revision, extension);
        }
    }
    for (const auto& [structName, features] : members(member(block, "features"), "features"))
        readStruct(features, structName, description);
    for (const auto& [structName, properties] : members(member(block, "properties"), "properties")) {
        readStruct(properties, structName, description);
        readStruct(member(properties, "limits"), "limits", description);
        readDriver(properties, description);
    }
    return description;
}

std::uint32_t readVulkanMinor(const std::string& version) {
    const std::string text = version + '.';
    const std::size_t end = text.find_first_not_of("0123456789", 2);
    expect(text.starts_with("1.") && (end == 3 || end == 4) && text[end] == '.', "api-version",
           "a Vulkan version such as \"1.3.0\"");
    return static_cast<std::uint32_t>(std::stoul(text.substr(2)));
}

using Blocks = std::unordered_map<std::string_view, Description>;

Device readProfile(const std::string& key, const Json& profile, const Blocks& blocks) {
    const Json& names = member(profile, "capabilities");
    expect(names.is_array(), "capabilities", "a list of names");
    if (!member(profile, "profiles").empty() || std::ranges::any_of(names, &Json::is_array))
        throw std::runtime_error("It has alternatives or builds on other profiles, so it describes no single device");
    Description description;
    for (const Json& name : names) {
        expect(name.is_string(), "capabilities", "a list of names");
        const auto& text = name.get_ref<const std::string&>();
        const auto block = blocks.find(text);
        expect(block != blocks.end(), text, "among the file's capabilities");
        description.add(block->second);
    }
    const std::string label = textOf(profile, "label");
    return description.device(key, label.empty() ? key : label, readVulkanMinor(textOf(profile, "api-version")));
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

} // namespace

void readDeviceFile(const std::string& path, std::vector<Device>& devices) {
    const std::string text = readFile(path);
    try {
        const Json file = parse(text);
        const Json& profiles = member(file, "profiles");
        if (!profiles.is_object() || profiles.empty())
            throw std::runtime_error(
                "Not a Vulkan Profiles file, as `vulkaninfo --json` writes: it has no \"profiles\"");
        Blocks blocks;
        readEach(member(file, "capabilities"), "capabilities",
                 [&](const std::string& name, const Json& block) { blocks.emplace(name, readBlock(block, name)); });
        readEach(profiles, "profile", [&](const std::string& key, const Json& profile) {
            devices.push_back(readProfile(key, profile, blocks));
        });
    } catch (const std::runtime_error& error) {
        throw BadInput{path, error.what()};
    }
}

} // namespace cli
