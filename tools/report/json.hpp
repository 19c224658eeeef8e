#pragma once

#include "report/failure.hpp"
#include "report/waivers.hpp"

#include <nlohmann/json.hpp>

#include <span>
#include <string>

/// The JSON that several commands print.
namespace tools {

using Json = nlohmann::ordered_json;

/// On one line and all in ASCII, so that no control character is printed as it is.
std::string dump(const Json& value);

/// An array with one element to a line.
std::string dumpLines(const Json& array);

inline Json stringOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

/// The sizes as a list of numbers.
Json toJson(vksg::SizeSet sizes);

/// `code`, `vuid` and `message`.
Json toJson(const Failure& failure);

/// Sets the plan's members in `object`.
void setPlan(Json& object, const vksg::Plan& plan);

/// Sets `file`, `line`, `source`, `function`, `instruction` and `assembly`, each null where it is unknown.
void setPlace(Json& object, const Place& place);

/// `kind`, `message`, `count`, the place, `allowed` and `waiver`; also `shaders` and `runs` if it has any.
Json toJson(const Finding& finding, Severity severity);

/// Sets the lists `faults` and `notes`. What is allowed or refused is among the notes.
void setFindings(Json& object, std::span<const Finding> findings, const Waivers& waivers);

} // namespace tools
