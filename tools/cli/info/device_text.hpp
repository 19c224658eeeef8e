#pragma once

#include "devices/local_devices.hpp"

#include <span>
#include <string>

namespace tools {

std::string infoText(std::span<const Device> devices);
std::string probeText(std::span<const Probe> probes);

} // namespace tools
