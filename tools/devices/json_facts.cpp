#include "devices/json_facts.hpp"

#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <stdexcept>
#include <unordered_map>

namespace tools::json {
namespace {

using Indices = std::unordered_map<std::string, std::size_t>;
using Bits = std::unordered_map<std::string, std::uint32_t>;

/// Maps Vulkan's flag names to their bits. The names stop before "_BIT", since the suffix after it (such as _EXT or
/// _NV) depends on the headers of the tool that wrote the file.
Bits bitsByName(const std::string& prefix, const BitName& nameOf) {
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
    // Ignore ALL and ALL_GRAPHICS beside single stages: vulkan.gpuinfo.org lists them if any of their stages is set.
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

/// Maps each Vulkan limit's or feature's name to its index in the facts() table. Core, EXT and KHR structs share names.
Indices indexFacts() {
    Indices indices;
    for (std::size_t index = 0; index < facts().size(); ++index) indices.emplace(facts()[index].name, index);
    // VkPhysicalDeviceVulkan11Properties has other names for these three members of VkPhysicalDeviceSubgroupProperties.
    indices.emplace("subgroupSupportedStages", indices.at("supportedStages"));
    indices.emplace("subgroupSupportedOperations", indices.at("supportedOperations"));
    indices.emplace("subgroupQuadOperationsInAllStages", indices.at("quadOperationsInAllStages"));
    return indices;
}

/// Records whether a JSON member gives a driver ID, and whether it names MoltenVK, by number or in any spelling.
void readDriver(std::string_view name, const Json& value, Description& description) {
    const std::string text = upperCase(value.is_string() ? value.get<std::string>() : value.dump());
    const std::uint32_t number = parseInteger<std::uint32_t>(text).value_or(0);
    if (name == "driverID" && (number != 0 || text.starts_with("VK_DRIVER_ID_"))) description.hasDriverId = true;
    if (text.find("MOLTENVK") != std::string::npos || (name == "driverID" && number == VK_DRIVER_ID_MOLTENVK))
        description.namesMoltenVk = true;
}

/// Finds a limit's or feature's index in facts(). A name in an NV struct never matches the same name in EXT or KHR.
std::optional<std::size_t> findFact(const std::string& name, bool inNV) {
    static const Indices indices = indexFacts();
    if (const auto own = inNV ? indices.find(name + " (NV)") : indices.end(); own != indices.end()) return own->second;
    const auto found = indices.find(name);
    if (found == indices.end() || inNV != facts()[found->second].origin.extension.starts_with("VK_NV_"))
        return std::nullopt;
    return found->second;
}

} // namespace

void expect(bool holds, std::string_view name, std::string_view kind) {
    if (!holds) throw std::runtime_error('"' + printable(name, 100) + "\" is not " + std::string{kind} + '.');
}

const Json& member(const Json& object, std::string_view name) {
    static const Json null;
    const auto found = object.find(name);
    return found == object.end() ? null : *found;
}

std::string textOf(const Json& object, std::string_view name) {
    const Json& value = member(object, name);
    return value.is_string() ? value.get<std::string>() : "";
}

const Json::object_t& members(const Json& object, std::string_view name) {
    static const Json::object_t none;
    expect(object.is_object() || object.empty(), name, "an object");
    return object.is_object() ? object.get_ref<const Json::object_t&>() : none;
}

const Json::array_t& elements(const Json& list, std::string_view name) {
    static const Json::array_t none;
    expect(list.is_array() || list.empty(), name, "a list");
    return list.is_array() ? list.get_ref<const Json::array_t&>() : none;
}

std::uint32_t readNumber(const Json& value, std::string_view name) {
    if (const auto quoted =
            value.is_string() ? parseInteger<std::uint32_t>(value.get_ref<const std::string&>()) : std::nullopt)
        return *quoted;
    const double number = value.is_number() ? value.get<double>() : -1;
    expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number), name,
           "a whole number from 0 to 4294967295");
    return static_cast<std::uint32_t>(number);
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
    for (std::size_t index = 0; index < facts().size(); ++index)
        if (!extension.empty() && extension == facts()[index].origin.extension)
            description.entries[index].revision = std::max(readNumber(revision, extension), 1U);
}

} // namespace tools::json
