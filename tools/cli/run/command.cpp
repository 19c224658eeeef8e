#include "cli/commands.hpp"
#include "cli/input/claim.hpp"
#include "cli/run/cases.hpp"
#include "devices/fleet.hpp"
#include "report/finding_text.hpp"
#include "simulator/simulator.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/numbers.hpp"
#include "support/scalar.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <sstream>

namespace tools::runner {
namespace {

constexpr const char* runFooter = R"(Without --device and --size, it runs as nvidia, amdGcn, intelUhd and adrenoTurnip.

Exit codes: 0 if every run passed and dispatched something; 1 if the command failed or a fault was
seen; 2 if a run dispatched nothing, lost its device, was stopped, or left a process running.

JSON: outcome (right, wrong or no-answer); runs, each with name, outcome, exitCode, signal, stopped
(timeout or signal), dispatches and unchecked (why it is no pass); faults and notes, as in verify,
with their shaders and runs; needlessWaivers; and saved, with manifest, cases and leftOut.

All runs share one standard input. The command's environment gets VK_DRIVER_FILES, VK_ICD_FILENAMES,
VK_SUBGROUP_DEVICE (such as intelUhd:8), VK_SUBGROUP_MAX_STEPS and VK_LOADER_DEBUG=error, and loses
VK_LOADER_DRIVERS_SELECT and VK_LOADER_DRIVERS_DISABLE. Faults come back by a socket under TMPDIR.)";

struct RunOptions {
    std::vector<std::string> command;
    std::vector<std::string> devices;
    std::vector<std::string> sizes;
    std::vector<std::string> allowed;
    bool strict = false;
    bool json = false;
    std::optional<std::string> maxSteps;
    std::optional<std::string> timeout;
    std::optional<std::string> save;
};

std::vector<Option> runOptions(RunOptions& options) {
    return {
        {"--device", "NAME", "Reference devices such as amdGcn,intelUhd, or desktop, mobile or all; repeatable",
         &options.devices},
        {"--size", "N", "A capable device with this one subgroup size, or one for each of 4..64; repeatable",
         &options.sizes},
        {"--allow", "WHAT",
         "Do not fail for a KIND of fault, a PLACE, or KIND@PLACE, as in race@scan.comp:14; repeatable",
         &options.allowed},
        {"--strict", "", "Also fail for notes, which only the specification forbids", &options.strict},
        {"--timeout", "SECONDS", "After this long in all, end the command and its processes, and report",
         &options.timeout},
        {"--max-steps", "N", "Call a workgroup endless after this many steps (default 2147483648)", &options.maxSteps},
        {"--save", "FOLDER", "Write a dispatch of each pipeline to this empty folder, as a manifest for verify",
         &options.save},
        {"--json", "", "Print the report as JSON, and send the command's output to standard error", &options.json},
    };
}

struct Target {
    std::string id;
    std::uint32_t defaultWidth;

    friend bool operator==(const Target&, const Target&) = default;
};

std::vector<Target> targetsOf(const RunOptions& options) {
    std::vector<Target> targets;
    // The default devices cover subgroups of 32, 64 and 128 lanes, and of 8 and 16 with a larger gl_SubgroupSize.
    const std::vector<std::string> defaults{"nvidia,amdGcn,intelUhd,adrenoTurnip"};
    for (const std::string& list : options.devices.empty() && options.sizes.empty() ? defaults : options.devices) {
        std::istringstream names{list + ','};
        for (std::string name; std::getline(names, name, ',');) {
            const auto found = findReferenceDevices(trim(name));
            if (found.empty()) throw BadInput{"--device " + name, "There is no such device. " + listReferenceDevices()};
            for (const vksg::ReferenceDevice& device : found)
                addNew(targets, Target{std::string{device.id}, device.capabilities.subgroupSize});
        }
    }
    for (const std::string& sizes : options.sizes)
        for (const vksg::SubgroupSize size : parseSizes("--size", sizes))
            addNew(targets, Target{std::to_string(size.value()), size.value()});
    return targets;
}

Waivers waiversOf(const RunOptions& options) {
    std::vector<std::string_view> kinds(vksg::sim::faultKindNames.begin(), vksg::sim::faultKindNames.end());
    std::erase(kinds, name(vksg::sim::FaultKind::eDiffers));
    kinds.push_back(invalidKind);
    return {options.allowed, options.strict, kinds};
}

/// Builds the command line and the settings that all runs of the user's program share.
Launch launchOf(const RunOptions& options) {
    if (options.command.empty()) throw BadInput{"No command", "Put the program and its arguments after --."};
    Launch launch{options.command, {}, !options.json};
    if (options.save) launch.variables[vksg::driver::saveVariable] = "1";
    if (options.maxSteps) {
        if (parseInteger<std::uint64_t>(*options.maxSteps).value_or(0) == 0)
            throw BadInput{"--max-steps " + *options.maxSteps, "It must be a positive whole number."};
        launch.variables[vksg::driver::stepLimitVariable] = *options.maxSteps;
    }
    if (options.timeout) {
        const double seconds = floatValue(parseScalar(*options.timeout, {ScalarType::Kind::eFloat, 8}).value_or(0), 8);
        if (std::isnan(seconds) || seconds <= 0)
            throw BadInput{"--timeout " + *options.timeout, "It must be a positive number of seconds."};
        const std::chrono::milliseconds limit{std::llround(1000 * std::min(seconds, 1e9))};
        launch.deadline = std::chrono::steady_clock::now() + limit;
    }
    return launch;
}

Run runOnce(Run run, Launch launch, const Waivers& waivers, Cases& cases) {
    launch.variables[vksg::driver::deviceVariable] = run.name();
    std::cerr << "vk-subgroup: running as " << run.name() << '\n';
    const std::string device = Run{run.device}.label();
    run.ending = runOnDriver(launch, [&](vksg::driver::Event event) {
        // Print at once what the driver refused to do, since that explains why the program then fails or hangs.
        for (const Finding& finding : run.add(event, waivers))
            if (finding.kind == refusedKind) std::cerr << "vk-subgroup: " + findingText(finding, Severity::eRefusal);
        cases.offer(std::move(event), device);
    });
    cases.endRun(!run.ending.failed() && !run.ending.stopped);
    return run;
}

/// Runs the program on each device at its default subgroup size, then at every other size that the driver could choose.
std::vector<Run> runAll(const std::vector<Target>& targets, const Launch& launch, const Waivers& waivers,
                        Cases& cases) {
    std::vector<Run> runs;
    for (const Target& target : targets) {
        const vksg::SubgroupSize usual = vksg::SizeSet::all().nearest(target.defaultWidth);
        vksg::SizeSet done;
        for (vksg::SizeSet left{usual}; !left.empty(); left = (left | runs.back().widths) - done) {
            const vksg::SubgroupSize width = left.largest();
            runs.push_back(runOnce({target.id, width == usual ? 0 : width.value()}, launch, waivers, cases));
            if (runs.back().ending.stopped) return runs;
            done = done | vksg::SizeSet{width};
        }
    }
    return runs;
}

Exit run(const RunOptions& options) {
    const Launch launch = launchOf(options);
    const Waivers waivers = waiversOf(options);
    const std::vector<Target> targets = targetsOf(options);
    if (options.save) prepareFolder(*options.save);

    Cases cases{waivers};
    Results results{runAll(targets, launch, waivers, cases), waivers};
    const auto print = [&] {
        if (options.json) std::cout << resultsJson(results);
        else std::cerr << resultsText(results);
    };
    try {
        if (options.save) results.saved = writeFolder(*options.save, cases);
    } catch (const BadInput&) {
        print(); // The report is printed even if saving failed, for example on a full disk.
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
            .options = runner::runOptions(*options),
            .footer = runner::runFooter,
            .run = [options] { return runner::run(*options); }};
}
