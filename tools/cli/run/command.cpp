#include "cli/commands.hpp"
#include "cli/input/claim.hpp"
#include "cli/run/case_folder.hpp"
#include "cli/run/results.hpp"
#include "devices/reference_devices.hpp"
#include "simulator/simulator.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <bit>
#include <iostream>
#include <memory>
#include <sstream>

namespace tools::runner {
namespace {

struct RunOptions {
    std::vector<std::string> command;
    std::vector<std::string> devices;
    std::vector<std::string> sizes;
    std::vector<std::string> allowed;
    bool strict = false;
    bool json = false;
    std::optional<std::string> maxSteps;
    std::optional<std::string> save;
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
    const std::vector<std::string> defaults{"nvidia,amdGcn,intelUhd,adrenoTurnip"};
    for (const std::string& list : options.devices.empty() && options.sizes.empty() ? defaults : options.devices) {
        std::istringstream names{list + ','};
        for (std::string name; std::getline(names, name, ',');) {
            const auto found = findReferenceDevices(trim(name));
            if (found.empty()) throw BadInput{"--device " + name, "There is no such device. " + listReferenceDevices()};
            for (const vksg::ReferenceDevice& device : found)
                add({std::string{device.id}, device.capabilities.subgroupSize});
        }
    }
    for (const std::string& sizes : options.sizes) {
        for (const vksg::SubgroupSize size : parseSizes("--size", sizes))
            add({std::to_string(size.value()), size.value()});
    }
    return targets;
}

Waivers waiversOf(const RunOptions& options) {
    std::vector<std::string_view> kinds(vksg::sim::faultKindNames.begin(), vksg::sim::faultKindNames.end());
    std::erase(kinds, name(vksg::sim::FaultKind::eDiffers));
    kinds.push_back(invalidKind);
    return {options.allowed, options.strict, kinds};
}

Run runOnce(Run run, const RunOptions& options, const Waivers& waivers, Cases& cases) {
    // With --json, standard output is ours.
    Launch launch{options.command, {{vksg::driver::deviceVariable, run.name()}}, !options.json};
    if (options.maxSteps) launch.variables[vksg::driver::stepLimitVariable] = *options.maxSteps;
    if (options.save) launch.variables[vksg::driver::saveVariable] = "1";
    std::cerr << "vk-subgroup: running as " << run.name() << '\n';
    const std::string device = Run{run.device}.label();
    run.ending = runOnDriver(launch, [&](vksg::driver::Event event) {
        run.add(event, waivers);
        cases.offer(std::move(event), device);
    });
    cases.endRun(!run.ending.failed() && !run.ending.stopped);
    return run;
}

/// The first run on a device shows which widths its driver could have chosen, and each gets a run of its own.
std::vector<Run> runAll(const std::vector<Target>& targets, const RunOptions& options, const Waivers& waivers,
                        Cases& cases) {
    std::vector<Run> runs;
    for (const Target& target : targets) {
        for (std::uint32_t widths = target.defaultWidth, done = 0; done != widths;) {
            const std::uint32_t width = done == 0 ? 0 : std::bit_floor(widths & ~done);
            runs.push_back(runOnce({target.id, width}, options, waivers, cases));
            if (runs.back().ending.stopped) return runs;
            widths |= runs.back().widths;
            done |= width | target.defaultWidth;
        }
    }
    return runs;
}

Exit run(const RunOptions& options) {
    if (options.command.empty()) throw BadInput{"No command", "Put the program and its arguments after --."};
    if (options.maxSteps && parseInteger<std::uint64_t>(*options.maxSteps).value_or(0) == 0)
        throw BadInput{"--max-steps " + *options.maxSteps, "It must be a positive whole number."};
    const Waivers waivers = waiversOf(options);
    const std::vector<Target> targets = targetsOf(options);
    if (options.save) prepareFolder(*options.save);

    Cases cases{waivers};
    Results results{runAll(targets, options, waivers, cases), waivers};
    const auto print = [&] {
        if (options.json) std::cout << resultsJson(results);
        else std::cerr << resultsText(results);
    };
    try {
        if (options.save) results.saved = writeFolder(*options.save, cases);
    } catch (const BadInput&) {
        print(); // A full disk must not cost the report.
        throw;
    }
    print();
    return results.verdict();
}

} // namespace
} // namespace tools::runner

tools::Command tools::runCommand() {
    const auto options = std::make_shared<runner::RunOptions>();
    return {.name = "run",
            .help = "Run a compute program, unchanged, on simulated GPUs, and report its shaders' faults",
            .operands = {"command", "The program and its arguments, after --", &options->command},
            .options = {{"--device", "NAME", "Reference devices such as amdGcn,intelUhd, or a group; repeatable",
                         &options->devices},
                        {"--size", "N", "A capable device with this one subgroup size; repeatable", &options->sizes},
                        {"--allow", "WHAT", "Do not fail for a KIND of fault, a PLACE, or KIND@PLACE; repeatable",
                         &options->allowed},
                        {"--strict", "", "Also fail for what only the specification forbids", &options->strict},
                        {"--max-steps", "N", "Call a workgroup endless after this many steps", &options->maxSteps},
                        {"--save", "FOLDER", "Write a dispatch of each pipeline there, as a manifest for verify",
                         &options->save},
                        {"--json", "", "Print the report as JSON, and send the command's output to standard error",
                         &options->json}},
            .footer = "Without --device and --size, it runs as nvidia, amdGcn, intelUhd and adrenoTurnip.\n"
                      "Exits with 1 if the command failed or a fault was seen, and with 2 if not all was checked.",
            .run = [options] { return runner::run(*options); }};
}
