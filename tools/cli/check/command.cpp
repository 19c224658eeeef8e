#include "cli/check/check_report.hpp"
#include "cli/commands.hpp"
#include "cli/input/fleet_options.hpp"
#include "cli/input/manifest.hpp"
#include "support/files.hpp"
#include "support/lists.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <memory>

namespace tools {
namespace {

struct CheckOptions {
    std::vector<std::string> shaders;
    ClaimOptions claim;
    FleetOptions fleet;
    ManifestOptions manifest;
    std::optional<std::string> header;
    std::optional<std::string> nameSpace;
    bool json = false;

    std::vector<Option> aboutShaders() { return joinOptions({claimOptions(claim), pipelineOptions(claim)}); }
    std::vector<Option> aboutManifest() {
        return joinOptions({manifestOptions(manifest),
                            {{"--header", "FILE", "Write the manifest's requests to this C++ header", &header},
                             {"--namespace", "NAME", "Their namespace; the default is shaders", &nameSpace}}});
    }
};

/// Reads a shader file. On failure, the result's `problem` holds `context` followed by the error message.
Subject readSubject(const std::string& name, const std::string& path, const Claim& claim,
                    const std::string& context = "") {
    Subject subject{name};
    try {
        subject.candidate.emplace(readShaderFile(path), claim);
    } catch (const BadInput& error) {
        subject.problem = context + error.what();
    }
    return subject;
}

Exit report(std::span<const Subject> subjects, const Fleet& fleet, const CheckOptions& options) {
    for (const std::string& problem : fleet.brokenFiles) printProblem(problem);
    const Checker checker{subjects, fleet};
    if (subjects.size() == 1 && !options.json && !options.manifest.path) return printDetails(checker);
    // Report a manifest's unneeded `except` entries only if the command line has not changed the devices to check.
    const bool ownDevices = !options.fleet.namesDevices() && !options.fleet.minVulkan;
    const auto notes = ownDevices ? checker.needlessExceptions() : std::vector<std::string>{};
    return options.json ? printJson(checker, notes, options.manifest.path.has_value()) : printSummary(checker, notes);
}

Exit checkFiles(CheckOptions& options) {
    refuseGiven(options.aboutManifest(), "This option needs --manifest.");
    if (options.shaders.empty()) throw BadInput{"check", "One or more shaders are required, or --manifest."};
    const Claim claim = parseClaim(options.claim);
    const auto subjects = mapped<Subject>(options.shaders, [&](auto& path) { return readSubject(path, path, claim); });
    if (subjects.size() == 1 && !subjects[0].candidate) throw std::runtime_error(subjects[0].problem);
    return report(subjects, selectDevices(options.fleet), options);
}

void checkExceptions(const ManifestShader& shader, const Fleet& fleet) {
    for (const std::string& name : shader.except) {
        const auto hasName = [&](const Device& device) { return isNamed(device, name); };
        if (!findReferenceDevices(name).empty() || std::ranges::any_of(fleet.devices, hasName) ||
            std::ranges::any_of(fleet.tooOld, hasName))
            continue;
        throw BadInput{shader.placeOfExcept,
                       "No device has the name, label or key \"" + name + "\". " + listReferenceDevices()};
    }
}

Exit checkManifest(const std::string& path, CheckOptions& options) {
    refuseBesideManifest(options.shaders, options.aboutShaders());
    if (options.header) refuseForeignHeader(*options.header);
    const Manifest manifest = readManifest(path, options.manifest.shaderFolder);
    FleetOptions wanted = options.fleet.namesDevices() ? options.fleet : manifest.fleet;
    wanted.minVulkan = options.fleet.minVulkan ? options.fleet.minVulkan : manifest.fleet.minVulkan;
    const Fleet fleet = selectDevices(wanted);

    std::vector<Subject> subjects;
    for (const ManifestShader& shader : manifest.shaders) {
        if (!options.fleet.namesDevices() && fleet.brokenFiles.empty()) checkExceptions(shader, fleet);
        Subject& subject = subjects.emplace_back(
            readSubject(shader.name, shader.file, parseClaim(shader.options.claim), shader.place + ": "));
        subject.fallback = shader.fallback;
        subject.except = shader.except;
    }
    const std::string header = options.header ? requestHeader(subjects, options.nameSpace.value_or("shaders")) : "";
    const Exit exit = report(subjects, fleet, options);
    if (options.header && exit != Exit::eNoAnswer) writeFile(*options.header, header);
    return exit;
}

} // namespace

Command checkCommand() {
    const auto options = std::make_shared<CheckOptions>();
    return {.name = "check",
            .help = "Say which devices give shaders the subgroups that they need, and why the others do not",
            .operands = {"shaders", "SPIR-V files; - is standard input", &options->shaders},
            .options = joinOptions({options->aboutShaders(),
                                    fleetOptions(options->fleet),
                                    options->aboutManifest(),
                                    {{"--json", "", "Print JSON", &options->json}}}),
            .footer =
                wrap("Without --devices and --local, all reference devices are checked. " + listReferenceDevices(), 0) +
                "Exits with 0 if every shader passes on every device, 1 if not, and 2 on bad input.",
            .run = [options] {
                const std::optional<std::string> path = options->manifest.path;
                return path ? checkManifest(*path, *options) : checkFiles(*options);
            }};
}

} // namespace tools
