#include "cli/commands.hpp"
#include "cli/verify/many_shaders.hpp"
#include "cli/verify/one_shader.hpp"
#include "cli/verify/report.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <iostream>
#include <memory>

namespace tools {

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

} // namespace tools
