#include "cli/commands.hpp"
#include "cli/verify/steps.hpp"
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
            .footer = R"(Runs the shader on a simulator at each size, looks for faults, and compares the buffers.
It makes up every input that you do not give.
Exits with 0 if the shader is right at the sizes asked for, 1 if it is not, and 2 if that is undecided.

BUFFER is a binding such as 1, 0.1 with its set or 1[2] in an array, or an address such as 0x7000.
SOURCE is a file, random:BYTES, zero:BYTES, null, or @BUFFER[+OFFSET][:BYTES] for another's memory.
VALUE is a number, its bits after 0x, or an address such as @1+256. Commas give the values that follow.
MEMBER is a name such as scene.lights[2].range, 1.count with its buffer, or 1+16 by offset.
PLACE is scan.comp:14, instruction:332, a file or a function.

An image's ITEMS are a format; an extent such as 64x64x6; levels=N; swizzle=bgr1; and last file=FILE,
which holds raw texels row by row, then layer by layer, then level by level.
A sampler's are nearest or linear; repeat, mirrored-repeat, clamp-to-edge, clamp-to-border or
mirror-clamp-to-edge; those after mag=, min=, mip=, u=, v= or w=; reduction=min or max; compare=less;
border=opaque-white; bias=, min-lod= and max-lod=; and unnormalized=true.)",
            .run = run};
}

} // namespace tools
