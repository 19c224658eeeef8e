#include "cli/commands.hpp"
#include "cli/input/claim.hpp"
#include "cli/run/process.hpp"
#include "cli/run/results.hpp"
#include "devices/reference_devices.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include "simulator.hpp"

#include <algorithm>
#include <bit>
#include <iostream>
#include <memory>

namespace tools {
namespace {

struct RunOptions {
    std::vector<std::string> command;
    std::vector<std::string> devices;
    std::vector<std::string> sizes;
    std::vector<std::string> allowed;
    bool strict = false;
    std::optional<std::string> maxSteps;
};

struct Target {
    std::string id;
    std::uint32_t defaultWidth;

    friend bool operator==(const Target&, const Target&) = default;
};

std::vector<Target> targetsOf(const RunOptions& options) {
    std::vector<Target> targets;
    const auto add = [&](const Target& target) {
        if (std::ranges::count(targets, target) == 0) targets.push_back(target);
    };
    // Together these run 32, 64, short subgroups of 8 and 16, and 128.
    const std::vector<std::string> defaults{"nvidia", "amdGcn", "intelUhd", "adrenoTurnip"};
    for (const std::string& name : options.devices.empty() && options.sizes.empty() ? defaults : options.devices) {
        const auto found = findReferenceDevices(name);
        if (found.empty()) throw BadInput{"--device " + name, "There is no such device. " + listReferenceDevices()};
        for (const vksg::ReferenceDevice& device : found)
            add({std::string{device.id}, device.capabilities.subgroupSize});
    }
    for (const std::string& sizes : options.sizes) {
        for (const vksg::SubgroupSize size : parseSizes("--size", sizes))
            add({std::to_string(size.value()), size.value()});
    }
    return targets;
}

Tolerance toleranceOf(const RunOptions& options) {
    std::vector<std::string_view> kinds(vksg::sim::faultKindNames.begin(), vksg::sim::faultKindNames.end());
    std::erase(kinds, name(vksg::sim::FaultKind::eDiffers));
    kinds.push_back(vksg::driver::invalidKind);
    for (const std::string& kind : options.allowed) {
        if (std::ranges::count(kinds, kind) == 0)
            throw BadInput{"--allow " + kind, "The kinds of fault are " + join(kinds, " and ") + "."};
    }
    return {{options.allowed.begin(), options.allowed.end()}, options.strict};
}

/// The first run shows which widths the driver could have chosen, and each of those gets a run of its own.
void runAs(const Target& target, const RunOptions& options, std::vector<Run>& runs) {
    std::uint32_t widths = target.defaultWidth;
    for (std::uint32_t done = 0; done != widths && (runs.empty() || !runs.back().stopped);) {
        const std::uint32_t width = done == 0 ? target.defaultWidth : std::bit_floor(widths & ~done);
        const std::string device = target.id + (done == 0 ? "" : ':' + std::to_string(width));
        std::cerr << "vk-subgroup: running as " << device << '\n';
        runs.push_back(runOnDriver(options.command, device, options.maxSteps));
        widths |= runs.back().report.widths;
        done |= width;
    }
}

Exit run(const RunOptions& options) {
    if (options.command.empty()) throw BadInput{"No command", "Put the program and its arguments after --."};
    if (options.maxSteps && parseInteger<std::uint64_t>(*options.maxSteps).value_or(0) == 0)
        throw BadInput{"--max-steps " + *options.maxSteps, "It must be a positive whole number."};
    const Tolerance tolerance = toleranceOf(options);
    std::vector<Run> runs;
    for (const Target& target : targetsOf(options)) runAs(target, options, runs);
    // Standard output is the command's alone.
    std::cerr << resultsText(runs, tolerance);
    return verdictOn(runs, tolerance);
}

} // namespace

Command runCommand() {
    const auto options = std::make_shared<RunOptions>();
    return {.name = "run",
            .help = "Run a compute program, unchanged, on simulated GPUs, and report its shaders' faults",
            .operands = {"command", "The program and its arguments, after --", &options->command},
            .options = {{"--device", "NAME", "A reference device such as amdGcn, or a group; repeatable",
                         &options->devices},
                        {"--size", "N", "A capable device with this one subgroup size; repeatable", &options->sizes},
                        {"--allow", "KIND", "Do not fail for this kind of fault; repeatable", &options->allowed},
                        {"--strict", "", "Also fail for what only the specification forbids", &options->strict},
                        {"--max-steps", "N", "Call a workgroup endless after this many steps", &options->maxSteps}},
            .footer = "Without --device and --size, it runs as nvidia, amdGcn, intelUhd and adrenoTurnip.\n"
                      "Exits with 1 if the command failed or a fault was seen, and with 2 if no dispatch ran.",
            .run = [options] { return run(*options); }};
}

} // namespace tools
