#include "cli/commands.hpp"
#include "cli/verify/many_shaders.hpp"
#include "cli/verify/one_shader.hpp"
#include "support/files.hpp"

#include <iostream>
#include <memory>

namespace tools {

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
            .footer =
                "Runs the shader on a simulator at each size, looks for faults, and compares the buffers.\n"
                "It makes up every input that you do not give. BUFFER is a binding: 1, 0.1 with its set, or 1[2].\n"
                "Exits with 0 if it is right at every size asked for, 1 if not, and 2 if it cannot tell.",
            .run = run};
}

} // namespace tools
