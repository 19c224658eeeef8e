#pragma once

#include "devices/local_devices.hpp"

#include <span>
#include <string>

namespace cli {

/// `text` as a JSON string in ASCII.
std::string jsonString(const std::string& text);

std::string infoJson(std::span<const Device> devices);
std::string probeJson(std::span<const Probe> probes);

} // namespace cli
