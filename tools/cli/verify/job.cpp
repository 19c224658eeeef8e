#include "cli/verify/steps.hpp"
#include "support/files.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"
#include "verifier/inputs/patterns.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

namespace tools {
namespace {

using namespace verifier;

/// An option's NAME=VALUE argument, split at its first "=".
struct Pair {
    Pair(std::string_view option, const std::string& text)
        : origin(fmt::format("{} {}", option, text)), name(trim(std::string_view{text}.substr(0, text.find('=')))),
          value(text.substr(std::min(text.find('='), text.size() - 1) + 1)) {}

    std::string origin;
    std::string name;
    std::string value;
};

std::vector<std::string> splitAtCommas(const std::string& text) {
    std::vector<std::string> parts;
    for (const auto part : std::views::split(text, ',')) parts.emplace_back(trim({part.begin(), part.end()}));
    return parts;
}

Groups parseGroups(const std::string& text) {
    Groups groups{1, 1, 1};
    const std::vector<std::string> parts = splitAtCommas(text);
    for (std::size_t i = 0; i < std::min(parts.size(), groups.size()); ++i)
        groups.at(i) = parseInteger<std::uint32_t>(parts[i]).value_or(0);
    if (parts.empty() || parts.size() > groups.size() || std::ranges::count(groups, 0U) != 0)
        throw BadInput{"--groups " + text, "Give one to three positive numbers, such as 64 or 8,8."};
    return groups;
}

std::uint64_t parseCount(const std::string& origin, std::string_view text, std::uint64_t least, std::uint64_t most) {
    const std::optional<std::uint64_t> count = parseInteger<std::uint64_t>(text);
    if (count && *count >= least && *count <= most) return *count;
    throw BadInput{origin, fmt::format("Give a number from {} to {}.", least, most)};
}

SharedBytes readBytes(const std::string& origin, const std::string& path, const VerifyOptions& options) {
    if (path.empty()) throw BadInput{origin, "Say after = what the buffer holds."};
    const std::string text = readFile((options.folder / path).string());
    const std::span bytes = std::as_bytes(std::span{text});
    return std::make_shared<Bytes>(bytes.begin(), bytes.end());
}

/// Parses a reference to another buffer's memory, written as BUFFER[+OFFSET][:BYTES].
Alias parseAlias(const std::string& origin, std::string_view text) {
    Alias alias;
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        alias.bytes = parseCount(origin, text.substr(colon + 1), 1, maxBufferBytes);
        text = text.substr(0, colon);
    }
    const std::size_t plus = text.find('+');
    if (plus != std::string_view::npos) alias.offset = parseCount(origin, text.substr(plus + 1), 0, maxBufferBytes);
    alias.target = parseBufferName(origin, text.substr(0, plus));
    return alias;
}

BufferSource parseSource(const Pair& pair, const VerifyOptions& options) {
    const std::string_view source = pair.value;
    if (source.starts_with("random:") || source.starts_with("zero:"))
        return Generated{parseCount(pair.origin, source.substr(source.find(':') + 1), 1, maxBufferBytes),
                         source[0] == 'r'};
    if (source.starts_with('@')) return parseAlias(pair.origin, source.substr(1));
    return source == "null" ? BufferSource{} : readBytes(pair.origin, pair.value, options);
}

/// Parses each use of a repeatable option of the form BUFFER=VALUE, calling `parse` for the value.
template <class Parse>
auto parseAll(std::string_view option, const std::vector<std::string>& texts, Parse parse) {
    std::vector<Given<std::invoke_result_t<Parse, Pair>>> all;
    for (const std::string& text : texts) {
        const Pair pair{option, text};
        all.push_back({pair.origin, parseBufferName(pair.origin, pair.name), parse(pair)});
    }
    return all;
}

/// Calls `parse` on the settings of an image or sampler option, and names the option in any error.
auto parseItems(const Pair& pair, auto parse) {
    if (pair.value.empty()) throw BadInput{pair.origin, "Write it as BINDING=ITEMS."};
    try {
        return parse(pair.value);
    } catch (const std::invalid_argument& problem) {
        throw BadInput{pair.origin, problem.what()};
    }
}

std::vector<Assignment> parseAssignments(std::string_view option, const std::vector<std::string>& texts) {
    std::vector<Assignment> assignments;
    for (const std::string& text : texts) {
        const Pair pair{option, text};
        if (pair.value.empty()) throw BadInput{pair.origin, "Write it as NAME=VALUE."};
        assignments.push_back({pair.origin, pair.name, splitAtCommas(pair.value)});
    }
    return assignments;
}

Assignment parseFill(const std::string& text) {
    const Pair pair{"--fill", text};
    const std::string fill = pair.value.empty() ? pair.name : pair.value;
    if (patternOf(fill)) return {pair.origin, pair.value.empty() ? "" : pair.name, {fill}};
    std::vector<std::string_view> names;
    for (const Pattern& pattern : standardPatterns()) names.push_back(pattern.name);
    throw BadInput{pair.origin, fmt::format("Give a number, or one of {}.", join(names, " and "))};
}

void addInputs(Job& job, const VerifyOptions& options) {
    if (options.groups) job.groups = parseGroups(*options.groups);
    job.buffers = parseAll("--buffer", options.buffers, [&](const Pair& x) { return parseSource(x, options); });
    job.images = parseAll("--image", options.images, [](const Pair& x) { return parseItems(x, sim::parseImage); });
    for (const auto& [origin, name, image] : job.images)
        if (!image.file.empty()) job.buffers.push_back({origin, name, readBytes(origin, image.file, options)});
    job.samplers =
        parseAll("--sampler", options.samplers, [](const Pair& x) { return parseItems(x, sim::parseSampler); });
    job.members = parseAssignments("--set", options.members);
    job.pushConstants = parseAssignments("--push", options.push);
    if (const std::optional<std::string>& path = options.pushFile) {
        const std::string origin = "--push-file " + *path;
        job.pushBytes = {origin, {}, readBytes(origin, *path, options)};
    }
    for (const std::string& text : options.fills) job.fills.push_back(parseFill(text));
    if (options.length) job.length = parseCount("--length " + *options.length, *options.length, 0, UINT64_MAX);
    if (options.seed) job.seed = parseCount("--seed " + *options.seed, *options.seed, 0, UINT64_MAX);
    const auto unlessSecond = options.robust ? sim::BufferRobustness::eAccess : sim::BufferRobustness::eNone;
    const auto robustness = options.robust2 ? sim::BufferRobustness::eAccess2 : unlessSecond;
    job.features.robust = {robustness, robustness, options.robustImages};
    job.features.nullDescriptor = options.nullDescriptor;
    job.features.maintenance8 = options.maintenance8;
}

void addJudging(Job& job, const VerifyOptions& options) {
    if (options.reference) job.reference = parseSize("--reference " + *options.reference, *options.reference);
    job.expectations =
        parseAll("--expect", options.expect, [&](const Pair& x) { return readBytes(x.origin, x.value, options); });
    job.unordered = parseAll("--unordered", options.unordered, [](const Pair& x) {
        return x.value.empty() ? std::uint64_t{} : parseNumber(x.origin, x.value);
    });
    job.scratch = parseAll("--scratch", options.scratch, [](const Pair& x) {
        return x.value.empty() ? true : throw BadInput{x.origin, "It takes only the name of a buffer."};
    });
    if (options.steps)
        job.stepLimit = parseCount("--max-steps " + *options.steps, *options.steps, 1, 1'000'000'000'000'000);
    job.mayBeShort = options.mayBeShort;
    if (options.budget)
        job.budget = static_cast<double>(parseCount("--budget " + *options.budget, *options.budget, 1, 10'000));
    std::vector kinds(sim::faultKindNames.begin(), sim::faultKindNames.end());
    kinds.push_back(unreachedKind);
    job.waivers = {options.allow, options.strict, kinds};
}

} // namespace

verifier::Job makeJob(const ShaderFile& file, const Claim& claim, const VerifyOptions& options) {
    Job job{file.path,           file.module, claim.entry, constantBits(file, claim),
            claim.sizeConstants, claim.sizes, claim.full};
    addInputs(job, options);
    addJudging(job, options);
    return job;
}

std::vector<std::filesystem::path> inputFiles(const VerifyOptions& options) {
    std::vector<std::filesystem::path> paths;
    for (const auto* texts : {&options.buffers, &options.expect}) {
        for (const std::string& text : *texts) paths.push_back(options.folder / Pair{"", text}.value);
    }
    for (const std::string& text : options.images) {
        const std::string file = parseItems({"--image", text}, sim::parseImage).file;
        if (!file.empty()) paths.push_back(options.folder / file);
    }
    if (options.pushFile) paths.push_back(options.folder / *options.pushFile);
    return paths;
}

} // namespace tools
