#pragma once

#include "report/failure.hpp"
#include "report/waivers.hpp"

#include <nlohmann/json.hpp>

#include <span>
#include <string>

/// Converts errors, subgroup settings and shader faults to the JSON that several commands print.
namespace tools {

using Json = nlohmann::ordered_json;

/// Serializes JSON on one line of ASCII, with all control characters escaped.
std::string dump(const Json& value);

inline Json stringOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json toJson(vksg::SizeSet sizes);

/// Converts a failed check to a JSON object with the keys `code`, `vuid` and `message`.
Json toJson(const Failure& failure);

void setPlan(Json& object, const vksg::Plan& plan);

/// Adds a shader location to `object` as `file`, `line`, `source`, `function`, `instruction` and `assembly`, or nulls.
void setPlace(Json& object, const Place& place);

/// Converts a problem to JSON: kind, message, count, location, whether it is waived, and the --allow that waives it.
Json toJson(const Finding& finding, Severity severity);

/// Adds the problems to `object` as the lists `faults` and `notes`. Waived ones and unsupported calls count as notes.
void setFindings(Json& object, std::span<const Finding> findings, const Waivers& waivers);

} // namespace tools
