#include "commands/verify.hpp"

#include "commands/verify_manifest.hpp"
#include "input/files.hpp"
#include "output/terminal.hpp"
#include "verify/report.hpp"

#include <iostream>
#include <memory>

namespace cli {

std::vector<Option> verifyOptions(VerifyOptions& options) {
    return {
        {"--groups", "X[,Y[,Z]]", "How many workgroups to dispatch; 1 unless given", &options.groups},
        {"--buffer", "[SET.]BINDING=SOURCE", "Fill a buffer from random:BYTES, zero:BYTES or a file; repeatable",
         &options.buffers},
        {"--push", "NAME=VALUE", "Set a push constant, by name or offset; repeatable", &options.push},
        {"--reference", "N", "The size to compare with; 32, or the nearest claimed", &options.reference},
        {"--expect", "[SET.]BINDING=FILE", "Compare with what a buffer should hold instead; repeatable",
         &options.expect},
        {"--unordered", "[SET.]BINDING[=BYTES]", "Compare a buffer's records in any order; repeatable",
         &options.unordered},
        {"--scratch", "[SET.]BINDING", "Do not compare a buffer; repeatable", &options.scratch},
        {"--seed", "N", "The seed of random buffers", &options.seed},
        {"--max-steps", "N",
         "The steps that a workgroup may take; " + std::to_string(sim::defaultStepLimit) + " unless given",
         &options.steps},
        {"--allow", "KIND", "Make faults of this kind notes; repeatable", &options.allow},
        {"--strict", "", "Make notes faults", &options.strict},
    };
}

VerifyReport verifyShader(const std::string& path, const VerifyOptions& options) {
    const Settings settings = parseSettings(options);
    const ShaderFile file = readShaderFile(path);
    try {
        const Verification result = verifyAtAllSizes(file, options, settings);
        return {exitOf(result), verifyHeadline(result), verifyText(result), verifyJson(result)};
    } catch (const sim::Refusal& refusal) {
        const bool isSteps = std::string_view{refusal.what()}.find("steps") != std::string_view::npos;
        throw BadInput{path, printable(refusal.what()) + (isSteps ? " Use fewer --groups, or raise --max-steps." : "")};
    }
}

Command verifyCommand() {
    struct Arguments {
        std::vector<std::string> shaders;
        VerifyOptions options;
        VerifyManifestOptions many;
        bool json = false;

        std::vector<Option> aboutShader() { return joinOptions({claimOptions(options.claim), verifyOptions(options)}); }
    };
    const auto arguments = std::make_shared<Arguments>();
    const auto run = [arguments] {
        if (const std::optional<std::string> path = arguments->many.manifest.path) {
            refuseBesideManifest(arguments->shaders, arguments->aboutShader());
            return verifyManifest(*path, arguments->many, arguments->json);
        }
        refuseGiven(verifyManifestOptions(arguments->many), "This option needs --manifest.");
        if (arguments->shaders.size() != 1) throw BadInput{"verify", "One shader is required, or --manifest."};
        const VerifyReport report = verifyShader(arguments->shaders[0], arguments->options);
        std::cout << (arguments->json ? report.json + "\n" : report.text);
        return report.exit;
    };
    return {.name = "verify",
            .help = "Find the subgroup sizes that a compute shader is right at",
            .operands = {"shader", "A SPIR-V file", &arguments->shaders},
            .options = joinOptions({arguments->aboutShader(),
                                    verifyManifestOptions(arguments->many),
                                    {{"--json", "", "Print JSON", &arguments->json}}}),
            .footer = "Runs the shader on a simulator at each size, looks for faults, and compares the buffers.\n"
                      "Exits with 0 if it is right at every size that ran, 1 if not, and 2 if it cannot tell.",
            .run = run};
}

} // namespace cli
