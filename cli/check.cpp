#include "check.hpp"

#include "device_file.hpp"
#include "files.hpp"
#include "local.hpp"
#include "numbers.hpp"
#include "output.hpp"
#include "shader_file.hpp"
#include "summary.hpp"
#include "text.hpp"
#include "verdict.hpp"

#include <cstddef>
#include <cstdint>

namespace cli {
namespace {

// Each takes the option as typed, to name it in an error.

std::uint32_t parseNumber(const std::string& option, std::string_view text) {
    if (const auto number = parseInteger<std::uint32_t>(text)) return *number;
    throw BadInput{option, '"' + std::string{text} + "\" is no whole number from 0 to 4294967295"};
}

vksg::SubgroupSize parseSize(const std::string& option, std::string_view text) {
    if (const auto size = vksg::SubgroupSize::from(parseInteger<std::uint32_t>(text).value_or(0))) return *size;
    throw BadInput{option, "A subgroup size is a power of two from 1 to 128"};
}

VkShaderStageFlags parseStage(const std::string& option, std::string_view text) {
    for (const auto& [stage, name] : vksg::detail::stageNames) {
        if (name == text) return stage;
    }
    throw BadInput{option, "The stages are " + join(namesOf(vksg::detail::stageNames, VK_SHADER_STAGE_ALL), " and ")};
}

void acceptSizes(vksg::Request& request, const std::string& option, std::string_view text) {
    const std::size_t dots = text.find("..");
    const vksg::SubgroupSize smallest = parseSize(option, text.substr(0, dots));
    if (dots == std::string_view::npos) {
        request.requireSize(smallest);
        return;
    }
    const vksg::SubgroupSize largest = parseSize(option, text.substr(dots + 2));
    if (smallest > largest) throw BadInput{option, "The smaller size comes first"};
    request.sizeBetween(smallest, largest);
}

/// Refers to `options`.
vksg::Request requestOf(const CheckOptions& options) {
    vksg::Request request;
    if (options.size) acceptSizes(request, "--size " + *options.size, *options.size);
    if (options.any) request.anySize();
    if (options.clamp) request.clampSize(parseNumber("--clamp", *options.clamp));
    for (const std::string& size : options.prefer) request.preferSize(parseSize("--prefer " + size, size));
    if (options.full) request.fullSubgroups();
    if (options.sizeConstant) request.sizeConstant(parseNumber("--size-constant", *options.sizeConstant));
    return request.entryPoint(options.entry, options.stage ? parseStage("--stage " + *options.stage, *options.stage)
                                                           : VkShaderStageFlags{VK_SHADER_STAGE_ALL});
}

Constants constantsOf(const CheckOptions& options, const vksg::Request& request) {
    Constants constants;
    for (const std::string& text : options.constants) {
        const std::string option = "--spec " + text;
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) throw BadInput{option, "The form is ID=VALUE"};
        const std::uint32_t id = parseNumber(option, text.substr(0, equals));
        if (id == request.terms().sizeConstant) throw BadInput{option, "--size-constant sets that constant"};
        if (!constants.emplace(id, text.substr(equals + 1)).second) throw BadInput{option, "That id is given twice"};
    }
    return constants;
}

std::vector<Device> devicesOf(const CheckOptions& options) {
    if (!options.local && options.devices.empty()) return referenceDevices();
    std::vector<Device> devices = options.local ? localDevices() : std::vector<Device>{};
    for (const std::string& path : options.devices) {
        for (const std::string& file : jsonFiles(path)) readDeviceFile(file, devices);
    }
    return devices;
}

} // namespace

Answer check(const CheckOptions& options, bool json) {
    const vksg::Request request = requestOf(options);
    const Constants constants = constantsOf(options, request);
    const std::vector<Device> devices = devicesOf(options);
    std::vector<CheckedShader> checked;
    bool ok = true;
    for (const std::string& path : options.shaders) {
        const vksg::Shader shader = readShaderFile(path, request, constants);
        std::vector<Verdict>& verdicts = checked.emplace_back(CheckedShader{path}).verdicts;
        verdicts.reserve(devices.size());
        for (const Device& device : devices) {
            verdicts.push_back(judge(device, shader, request));
            ok = ok && std::holds_alternative<vksg::Plan>(verdicts.back());
        }
    }
    return {json ? checkJson(checked, devices) : checkText(checked, devices), ok};
}

} // namespace cli
