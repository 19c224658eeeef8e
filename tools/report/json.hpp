#pragma once

#include "report/failure.hpp"
#include "report/waivers.hpp"

#include <nlohmann/json.hpp>

#include <span>
#include <string>

/// The JSON that several commands print.
namespace tools {

using Json = nlohmann::ordered_json;

/// Serializes JSON on one line of ASCII, with all control characters escaped.
std::string dump(const Json& value);

inline Json stringOrNull(std::string_view text) { return text.empty() ? Json() : Json(text); }

Json toJson(vksg::SizeSet sizes);

/// Returns an object with the keys `code`, `vuid` and `message`.
Json toJson(const Failure& failure);

void setPlan(Json& object, const vksg::Plan& plan);

/// Sets `file`, `line`, `source`, `function`, `instruction` and `assembly`, each null where it is unknown.
void setPlace(Json& object, const Place& place);

/// Returns `kind`, `message`, `count`, the location, `allowed` and `waiver`, plus any `shaders` and `runs`.
Json toJson(const Finding& finding, Severity severity);

/// Sets the lists `faults` and `notes`. Findings waived by --allow and unsupported requests are listed as notes.
void setFindings(Json& object, std::span<const Finding> findings, const Waivers& waivers);

} // namespace tools
