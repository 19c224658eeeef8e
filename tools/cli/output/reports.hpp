#pragma once

#include "devices/device.hpp"
#include "devices/judge.hpp"
#include "devices/local_devices.hpp"

#include <span>
#include <string>
#include <vector>

/// What each command prints, for people and for programs.
namespace cli {

struct CheckedShader {
    std::string path;
    std::vector<Verdict> verdicts{}; ///< In step with the devices.
};

std::string checkText(std::span<const CheckedShader> shaders, std::span<const Device> devices);
std::string checkJson(std::span<const CheckedShader> shaders, std::span<const Device> devices);

std::string infoText(std::span<const Device> devices);
std::string infoJson(std::span<const Device> devices);

std::string probeText(std::span<const Probe> probes);
std::string probeJson(std::span<const Probe> probes);

} // namespace cli
