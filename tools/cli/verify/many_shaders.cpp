#include "cli/input/shader_file.hpp"
#include "cli/verify/steps.hpp"
#include "report/json.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <iostream>

namespace tools {
namespace {

namespace fs = std::filesystem;

enum class Skip : std::uint8_t { eNo, eNoSubgroups, eUnverified };

struct Examined {
    std::string name;
    VerifyReport report;
    Skip skip = Skip::eNo;

    [[nodiscard]] std::string_view outcome() const {
        constexpr std::array<std::string_view, 3> outcomes{"right", "wrong", "no-answer"};
        return skip == Skip::eNo ? outcomes.at(static_cast<std::size_t>(report.exit)) : "skipped";
    }
};

Examined examine(const ManifestShader& shader) {
    const auto skipped = [&](Skip skip, const std::string& why) {
        return Examined{shader.name, {Exit::ePassed, "skipped: " + why, "", "null"}, skip};
    };
    if (shader.verify == false) return skipped(Skip::eUnverified, "the manifest says verify = false");
    try {
        if (!shader.verify) {
            const Claim claim = parseClaim(shader.options.claim);
            const vksg::Shader code = makePipeline(readShaderFile(shader.file), claim).shader;
            if (!code.usesSubgroups() && claim.sizeConstants.empty())
                return skipped(Skip::eNoSubgroups, "it uses no subgroups");
            if (code.stage != VK_SHADER_STAGE_COMPUTE_BIT)
                return skipped(Skip::eUnverified, "only compute shaders can be run");
        }
        return {shader.name, verifyShader(shader.file, shader.options)};
    } catch (const std::runtime_error& error) {
        printProblem(shader.place + ": " + error.what());
        return {shader.name, {Exit::eNoAnswer, "cannot be run", "", "null"}};
    }
}

void printJson(std::span<const Examined> results) {
    for (const Examined& result : results) {
        std::cout << (&result == results.data() ? "[\n" : ",\n") << R"({"shader":)" << dump(result.name)
                  << R"(,"outcome":")" << result.outcome() << R"(","report":)" << result.report.json << '}';
    }
    std::cout << "\n]\n";
}

void printText(std::span<const Examined> results) {
    std::vector<std::vector<std::string>> table;
    for (const Examined& result : results) table.push_back({printable(result.name), result.report.headline});
    std::cout << tabulate(table) << '\n';
    for (const Examined& result : results) {
        if (result.report.exit != Exit::ePassed && !result.report.text.empty())
            std::cout << printable(result.name) << ": " << result.report.text << '\n';
        else if (!result.report.caveats.empty())
            std::cout << printable(result.name) << ":\n" << result.report.caveats << '\n';
    }
    const auto count = [&](std::string_view outcome) {
        return static_cast<std::size_t>(std::ranges::count(results, outcome, &Examined::outcome));
    };
    if (count("no-answer") != 0)
        std::cout << "A shader's verify table gives it its inputs, and verify = false leaves it out.\n";
    std::cout << "Of " << counted(results.size(), "shader") << ": " << count("right") << " with no fault found, "
              << count("wrong") << " wrong, " << count("no-answer") << " with no answer, " << count("skipped")
              << " skipped.\n";
}

std::string escaped(const std::string& path) {
    std::string text;
    for (const char letter : path) {
        if (letter == ' ' || letter == '#') text += '\\';
        if (letter == '$') text += '$';
        text += letter;
    }
    return text;
}

void writeStamp(const std::string& stamp, const std::string& manifestPath, const Manifest& manifest) {
    std::string rule = escaped(stamp) + ':';
    const auto add = [&](const fs::path& input) {
        std::error_code isNoPath;
        if (fs::is_regular_file(input, isNoPath)) rule += " \\\n  " + escaped(fs::absolute(input).generic_string());
    };
    add(manifestPath);
    for (const ManifestShader& shader : manifest.shaders) {
        add(shader.file);
        for (const fs::path& input : inputFiles(shader.options)) add(input);
    }
    writeFile(stamp + ".d", rule + '\n');
    if (!fs::exists(stamp)) writeFile(stamp, "");
    fs::last_write_time(stamp, fs::file_time_type::clock::now());
}

} // namespace

std::vector<Option> verifyManifestOptions(VerifyManifestOptions& options) {
    return joinOptions(
        {manifestOptions(options.manifest),
         {{"--stamp", "FILE", "After a pass, touch this file and write the depfile FILE.d", &options.stamp}}});
}

Exit verifyManifest(const std::string& path, const VerifyManifestOptions& options, bool json) {
    const Manifest manifest = readManifest(path, options.manifest.shaderFolder);
    std::vector<Examined> results;
    Exit exit = Exit::ePassed;
    for (const ManifestShader& shader : manifest.shaders) {
        // In the exit code, a failed shader takes priority over an undecided one.
        const Exit own = results.emplace_back(examine(shader)).report.exit;
        if (exit != Exit::eFailed && own != Exit::ePassed) exit = own;
    }
    const auto any = [&](Skip skip) { return std::ranges::count(results, skip, &Examined::skip) != 0; };
    if (any(Skip::eUnverified) && !any(Skip::eNo)) {
        throw BadInput{path, "Nothing would be verified: each shader with subgroups has verify = false or is no "
                             "compute shader. Run `check` alone, which in CMake is NO_VERIFY."};
    }
    (json ? printJson : printText)(results);
    if (options.stamp && exit == Exit::ePassed) writeStamp(*options.stamp, path, manifest);
    return exit;
}

} // namespace tools
