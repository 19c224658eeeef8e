#include "commands/command.hpp"
#include "devices/device_file.hpp"
#include "devices/judge.hpp"
#include "devices/local_devices.hpp"
#include "input/claim.hpp"
#include "input/files.hpp"
#include "input/shader_file.hpp"
#include "output/reports.hpp"

#include <iostream>
#include <memory>

namespace cli {
namespace {

struct CheckOptions {
    std::vector<std::string> shaders;
    ClaimOptions claim;
    std::vector<std::string> devices;
    bool local = false;
    bool json = false;
};

std::vector<Device> devicesOf(const CheckOptions& options) {
    if (!options.local && options.devices.empty()) return referenceDevices();
    std::vector<Device> devices = options.local ? localDevices() : std::vector<Device>{};
    for (const std::string& path : options.devices) {
        for (const std::string& file : jsonFiles(path)) readDeviceFile(file, devices);
    }
    return devices;
}

Exit check(const CheckOptions& options) {
    if (options.shaders.empty()) throw BadInput{"check", "One or more shaders are required."};
    const Claim claim = parseClaim(options.claim);
    const std::vector<Device> devices = devicesOf(options);
    std::vector<CheckedShader> checked;
    bool ok = true;
    for (const std::string& path : options.shaders) {
        const auto [shader, request] = makePipeline(readShaderFile(path), claim);
        std::vector<Verdict>& verdicts = checked.emplace_back(CheckedShader{path}).verdicts;
        verdicts.reserve(devices.size());
        for (const Device& device : devices) {
            verdicts.push_back(judge(device, shader, request));
            ok = ok && std::holds_alternative<vksg::Plan>(verdicts.back());
        }
    }
    std::cout << (options.json ? checkJson(checked, devices) : checkText(checked, devices));
    return passedIf(ok);
}

} // namespace

Command checkCommand() {
    const auto options = std::make_shared<CheckOptions>();
    Command command{.name = "check",
                    .help = "Say on which devices shaders run, and why not on the others",
                    .operands = {"shaders", "SPIR-V files", &options->shaders},
                    .options = claimOptions(options->claim),
                    .footer =
                        "Without --devices and --local, the devices are a built-in set with one of each GPU family.\n"
                        "Exits with 0 if every shader runs on every device, 1 if not, and 2 on bad input.",
                    .run = [options] { return check(*options); }};
    command.options.insert(
        command.options.end(),
        {
            {"--stage", "NAME", "Its stage, such as compute, if several share the name", &options->claim.stage},
            {"--clamp", "N", "Take the legal size nearest to N", &options->claim.clamp},
            {"--prefer", "N", "Try this size first; repeat for an order", &options->claim.prefer},
            {"--devices", "PATH", "A Vulkan Profiles JSON file, or a folder of them; repeatable", &options->devices},
            {"--local", "", "This machine's devices", &options->local},
            {"--json", "", "Print JSON", &options->json},
        });
    return command;
}

} // namespace cli
