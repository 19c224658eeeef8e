#include "check.hpp"
#include "files.hpp"
#include "local.hpp"
#include "output.hpp"
#include "text.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <exception>
#include <iostream>

namespace cli {
namespace {

void addOptions(CLI::App& command, CheckOptions& options) {
    // Each takes one value, so that a shader may follow it.
    const auto add = [&](const char* name, const char* value, auto& target, const char* help) {
        return command.add_option(name, target, help)->option_text(value)->allow_extra_args(false);
    };
    command.add_option("shaders", options.shaders, "SPIR-V files")->option_text("...")->required();
    CLI::Option* size =
        add("--size", "N|MIN..MAX", options.size, "The subgroup sizes that the shaders are correct for");
    command.add_flag("--any", options.any, "They are correct for every size")->excludes(size);
    add("--clamp", "N", options.clamp, "Take the legal size nearest to N");
    add("--prefer", "N", options.prefer, "Try this size first; repeat for an order");
    command.add_flag("--full", options.full, "Every lane must be active");
    add("--size-constant", "ID", options.sizeConstant, "This specialization constant gets the size");
    add("--spec", "ID=VALUE", options.constants, "Set a specialization constant; repeatable");
    add("--entry", "NAME", options.entry, "The entry point, if there are several");
    add("--stage", "NAME", options.stage, "Its stage, such as compute, if several share the name");
    add("--devices", "PATH", options.devices, "A Vulkan Profiles JSON file, or a folder of them; repeatable");
    command.add_flag("--local", options.local, "This machine's devices");
    command.footer("Without --devices and --local, the devices are a built-in set with one of each GPU family.\n"
                   "Exits with 0 if every shader runs on every device, 1 if not, and 2 on bad input.");
}

Answer info(bool json) {
    const std::vector<Device> devices = localDevices();
    return {json ? infoJson(devices) : infoText(devices)};
}

Answer probe(bool json) {
    const std::vector<Probe> probes = probeLocalDevices();
    return {json ? probeJson(probes) : probeText(probes), std::ranges::all_of(probes, &Probe::confirmed)};
}

Answer run(int argc, char** argv) {
    CLI::App app{"Which subgroup sizes a Vulkan shader gets, on this machine's GPUs and on others.", "vk-subgroup"};
    app.set_version_flag("--version", "vk-subgroup " VK_SUBGROUP_VERSION);
    app.require_subcommand(0, 1);
    bool json = false;
    const auto addCommand = [&](const char* name, const char* help) {
        CLI::App* command = app.add_subcommand(name, help);
        command->add_flag("--json", json, "Print JSON");
        return command;
    };
    CheckOptions options;
    addOptions(*addCommand("check", "Say on which devices shaders run, and why not on the others"), options);
    addCommand("info", "Describe the subgroups of this machine's devices");
    addCommand("probe", "Measure whether this machine's devices run the sizes that they promise");
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return {};
    }
    if (app.got_subcommand("check")) return check(options, json);
    if (app.got_subcommand("info")) return info(json);
    if (app.got_subcommand("probe")) return probe(json);
    throw BadInput{"No command", "Name check, info or probe, or see --help"};
}

} // namespace
} // namespace cli

int main(int argc, char** argv) {
    try {
        const cli::Answer answer = cli::run(argc, argv);
        if (!(std::cout << answer.output << std::flush)) throw cli::BadInput{"Standard output", "Cannot be written"};
        return answer.ok ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << "vk-subgroup: " << cli::printable(error.what()) << '\n';
        return 2;
    }
}
