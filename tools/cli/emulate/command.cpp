#include "cli/check/judge.hpp"
#include "cli/commands.hpp"
#include "cli/input/fleet_options.hpp"
#include "report/sizes_text.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <fmt/core.h>

#include <iostream>
#include <memory>

namespace tools {
namespace {

struct EmulateOptions {
    std::vector<std::string> shaders;
    ClaimOptions claim;
    FleetOptions fleet;
    std::optional<std::string> output;
    bool json = false;
};

/// Text that tells the user which pipeline settings and specialization constants the written module needs.
std::string instructionsFor(const vksg::Plan& plan, const Claim& claim, const vksg::Module& code) {
    const std::string required = "a required size of " + std::to_string(plan.controls().requiredSize.value_or(0));
    std::string text = "Create its pipeline with " + describeControls(plan, required) + " set.";
    for (const std::uint32_t id : claim.sizeConstants)
        text += fmt::format(" Set constant {} to {}.", id, plan.minSize.value());
    for (const auto& [id, value] : claim.constants) text += fmt::format(" Set constant {} to {}.", id, value);
    if (!plan.emulation || code.constants().empty()) return text;
    const auto [x, y, z] = plan.workgroup;
    return text +
           fmt::format(" Its workgroup is now fixed at {} x {} x {}, so leave all other constants at their defaults.",
                       x, y, z);
}

Exit emulateFile(EmulateOptions& options) {
    if (options.shaders.size() != 1) throw BadInput{"emulate", "Exactly one shader is required."};
    const std::string output = options.output.value_or("-");
    if (output == "-") throw BadInput{"emulate", "Name the file to write with -o."};
    if (!options.fleet.namesDevices()) throw BadInput{"emulate", "Name the device with --devices or --local."};
    options.claim.emulate = true;
    const Claim claim = parseClaim(options.claim);
    const ShaderFile file = readShaderFile(options.shaders[0]);
    const Candidate candidate{file, claim};
    const Fleet fleet = selectDevices(options.fleet);
    if (!fleet.brokenFiles.empty()) throw std::runtime_error(fleet.brokenFiles[0]);
    if (fleet.firstOfKind.size() != 1) {
        const auto labels = mapped<std::string_view>(fleet.devices, &Device::label);
        throw BadInput{"emulate",
                       "A module is rewritten for one device, and these differ: " + someOf(labels, screenWidth) + '.'};
    }

    const Device& device = fleet.devices[0];
    const Verdict verdict = judge(device, candidate);
    Json report{{"shader", file.path}, {"device", device.key}, {"label", device.label}};
    report.update(toJson(verdict));
    if (const auto* plan = std::get_if<vksg::Plan>(&verdict)) {
        const auto words = codeFor(device, file.module, candidate.pipeline.request).words();
        writeFile(output, {reinterpret_cast<const char*>(words.data()), words.size_bytes()});
        vksg::Plan subgroups = *plan; // A copy without flags and required size, which are printed separately.
        subgroups.requiredSize.reset();
        subgroups.allowVarying = subgroups.requireFull = false;
        const std::string text =
            fmt::format("{} {} for {}: {}. {}", output, plan->emulation ? "is rewritten" : "is an unchanged copy",
                        device.label, subgroups.toString(), instructionsFor(*plan, claim, file.module));
        if (!options.json) std::cout << wrap(printable(text), 0);
    } else if (!options.json) {
        printProblem(device.label + ": " + std::get<Failure>(verdict).message);
    }
    if (options.json) std::cout << dump(report) << '\n';
    return passedIf(passes(verdict));
}

} // namespace

Command emulateCommand() {
    const auto options = std::make_shared<EmulateOptions>();
    return {.name = "emulate",
            .help = "Rewrite a compute shader so that it gets its subgroup size on one device",
            .operands = {"shader", "A SPIR-V file; - is standard input", &options->shaders},
            .options = joinOptions({claimOptions(options->claim),
                                    pipelineOptions(options->claim),
                                    fleetOptions(options->fleet),
                                    {{"-o,--output", "FILE", "Write the module here", &options->output},
                                     {"--json", "", "Print JSON, as check does", &options->json}}}),
            .footer = "Exits with 0 if the module is written, 1 if the device rejects the shader, and 2 on bad input.",
            .run = [options] { return emulateFile(*options); }};
}

} // namespace tools
