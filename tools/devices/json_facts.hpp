#pragma once

#include "devices/description.hpp"

#include <nlohmann/json.hpp>

#include <cstdint>
#include <string>
#include <string_view>

/// Reads Vulkan's structs from JSON, in the forms that exporters write. A wrong type throws std::runtime_error.
namespace tools::json {

using Json = nlohmann::json;

/// Unless `holds`, throws that the member `name` is not `kind`.
void expect(bool holds, std::string_view name, std::string_view kind);

/// Null if there is none.
const Json& member(const Json& object, std::string_view name);

/// Empty unless the member is a string.
std::string textOf(const Json& object, std::string_view name);

/// Exporters write null or [] for an object without members, and null or {} for a list without elements.
const Json::object_t& members(const Json& object, std::string_view name);
const Json::array_t& elements(const Json& list, std::string_view name);

/// Reports put many numbers in quotes.
std::uint32_t readNumber(const Json& value, std::string_view name);

// These add to `description` what a decision can rest on, and pass over the rest.

void readMember(const std::string& name, const Json& value, bool inNV, Description& description);
void readStruct(const Json& vulkanStruct, std::string_view structName, Description& description);
void readExtension(const std::string& extension, const Json& revision, Description& description);

} // namespace tools::json
