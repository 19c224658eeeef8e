#pragma once

#include "devices/local_devices.hpp"

#include <span>
#include <string>

namespace tools {

std::string infoJson(std::span<const Device> devices);
std::string probeJson(std::span<const Probe> probes);

} // namespace tools
