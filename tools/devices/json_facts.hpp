#pragma once

#include "devices/description.hpp"

#include <nlohmann/json.hpp>

/// Reads Vulkan's structs from JSON device reports and profiles. A value of the wrong type throws std::runtime_error.
namespace tools::json {

using Json = nlohmann::json;

/// Throws an error such as `"limits" is not an object` unless `holds`. `kind` is the JSON type that was expected.
void expect(bool holds, std::string_view name, std::string_view kind);

/// The object's member of that name, or a JSON null if it has none.
const Json& member(const Json& object, std::string_view name);

/// The text of the object's member of that name, or empty unless the member is a string.
std::string textOf(const Json& object, std::string_view name);

/// These return an object's members or a list's elements. Null, [] and {} all count as empty, as files use all three.
const Json::object_t& members(const Json& object, std::string_view name);
const Json::array_t& elements(const Json& list, std::string_view name);

/// Reads a number, which may be in quotes, as many are in reports from vulkan.gpuinfo.org.
std::uint32_t readNumber(const Json& value, std::string_view name);

// These functions add the device features and limits that they recognize to `description`, and ignore the rest.

void readMember(const std::string& name, const Json& value, bool inNV, Description& description);
void readStruct(const Json& vulkanStruct, std::string_view structName, Description& description);
void readExtension(const std::string& extension, const Json& revision, Description& description);

/// Reads a Vulkan Profiles file, and returns a device for each profile, in the order of the profiles' keys.
std::vector<Device> readProfiles(const Json& file);

} // namespace tools::json
