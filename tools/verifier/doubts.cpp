#include "verifier/doubts.hpp"

#include "verifier/verifier.hpp"

#include <algorithm>

namespace tools::verifier {
namespace {

using DoubtKind = Doubt::Kind;

constexpr std::size_t mostNamedConstants = 32;
constexpr std::uint64_t stepsToLook = std::uint64_t{1} << 22;

std::vector<vksg::SpecConstant> someUnsetConstants(const Subject& subject) {
    std::vector<vksg::SpecConstant> constants = subject.unsetConstants();
    std::erase_if(constants, [](const vksg::SpecConstant& x) { return x.kind == vksg::SpecConstant::Kind::eFloat; });
    constants.resize(std::min(constants.size(), mostNamedConstants));
    return constants;
}

/// Empty unless a run with that value reaches new code.
std::optional<Gate> tryConstant(Runner& runner, const Evidence& evidence, const Input& input, std::uint32_t id,
                                std::uint64_t value) try {
    const Way way{{evidence.sound().nearest(32).value()}, stepsToLook};
    const std::optional<sim::Kernel> kernel = runner.subject().withConstant(way.behaviour.size, id, value);
    if (!kernel) return std::nullopt;
    const Run run = runner.run(input, way, &*kernel);
    Gate gate{{id, runner.subject().nameOfConstant(id)}, {}};
    for (const BufferName& name : bindingsRead(run, kernel->interface())) {
        if (!evidence.read().contains(name)) gate.unread.push_back(name.text());
    }
    const bool isNew = !std::ranges::equal(run.outcome.reached, evidence.reached(), std::less_equal{});
    return isNew || !gate.unread.empty() ? std::optional{gate} : std::nullopt;
} catch (const TooMuchWork&) {
    return std::nullopt;
}

} // namespace

Doubt doubtAbout(DoubtKind kind, const Resources& resources, sim::Sources sources) {
    Doubt doubt{kind};
    const auto isMeant = [&](std::size_t index) { return sources == 0 || (sources & sourceBit(index)) != 0; };
    for (std::size_t index = Resources::pushConstants + 1; index < resources.all.size(); ++index) {
        const Resource& resource = resources.all[index];
        const bool isOverrun = sources != 0 && !resource.given && !resource.hasMadeUpMembers;
        if (isMeant(index) && (resource.hasMadeUpData || isOverrun))
            (resource.name ? doubt.buffers : doubt.members).push_back(resource.label);
    }
    for (const Parameter& parameter : resources.parameters) {
        if (!isMeant(parameter.resource)) continue;
        (parameter.resource == Resources::pushConstants ? doubt.pushConstants : doubt.members)
            .push_back(parameter.member);
    }
    return doubt;
}

std::optional<Doubt> doubtWorkgroup(const Subject& subject) {
    const std::uint32_t size = subject.sizes().largest().value();
    if (subject.interface(size).workgroupSize[0] != 1) return std::nullopt;
    for (const vksg::SpecConstant& constant : someUnsetConstants(subject)) {
        const std::optional<sim::Kernel> kernel = subject.withConstant(size, constant.specId, 64);
        if (kernel && kernel->interface().workgroupSize[0] != 1)
            return Doubt{.kind = DoubtKind::eWorkgroupUnset,
                         .constant = {constant.specId, subject.nameOfConstant(constant.specId)}};
    }
    return std::nullopt;
}

std::optional<Gate> findGate(Runner& runner, const Evidence& evidence, const Input& input) {
    const bool leavesUnread = std::ranges::any_of(runner.subject().interface().buffers, [&](const sim::Buffer& buffer) {
        return buffer.read && !evidence.read().contains({{}, buffer.set, buffer.binding});
    });
    if (evidence.sound().empty() || !(leavesUnread || evidence.leavesCodeUnreached())) return std::nullopt;
    std::optional<Gate> first;
    for (const vksg::SpecConstant& constant : someUnsetConstants(runner.subject())) {
        const bool isFlag = constant.kind == vksg::SpecConstant::Kind::eBool;
        for (const std::uint64_t value : isFlag ? std::vector{0U, 1U} : std::vector{4096U, 256U, 1U, 0U}) {
            std::optional<Gate> gate = tryConstant(runner, evidence, input, constant.specId, value);
            if (gate && (!leavesUnread || !gate->unread.empty())) return gate;
            if (!first) first = std::move(gate);
        }
    }
    return first;
}

std::optional<Doubt> doubtGate(const Gate& gate, const Evidence& evidence) {
    if (!gate.unread.empty())
        return Doubt{.kind = DoubtKind::eInputUnread, .buffers = gate.unread, .constant = gate.constant};
    if (!evidence.followsInputs()) return Doubt{.kind = DoubtKind::eInputIgnored, .constant = gate.constant};
    return std::nullopt;
}

std::optional<Doubt> doubtCoverage(const Runner& runner, const Evidence& evidence) {
    const std::vector<sim::SubgroupOperation>& operations = runner.subject().interface().subgroupOperations;
    const auto ran = [&](const sim::SubgroupOperation& operation) { return evidence.reached()[operation.block]; };
    if (!operations.empty() && std::ranges::none_of(operations, ran))
        return doubtAbout(DoubtKind::eSubgroupsUnreached, runner.resources());
    if (std::ranges::none_of(runner.resources().all, [](const Resource& x) { return x.written && !x.scratch; }))
        return Doubt{DoubtKind::eAllScratch};
    const bool hasMadeUpData = std::ranges::any_of(runner.resources().all, &Resource::hasMadeUpData);
    if (hasMadeUpData && !evidence.changedAnything() && runner.job().expectations.empty())
        return doubtAbout(DoubtKind::eNothingChanged, runner.resources());
    return std::nullopt;
}

Doubt doubtResults(const Runner& runner, const Evidence& evidence, SizeSet undecided,
                   std::optional<SubgroupSize> truth) {
    using enum Agreement::Standing;
    const SubgroupSize pivot = truth.value_or(undecided.nearest(32));
    const SizeSet among = truth ? undecided | SizeSet{pivot} : evidence.sound();
    const SizeSet differing = evidence.agreement().withStanding(pivot, among, eDiffers);
    const SizeSet unknown = evidence.agreement().withStanding(pivot, among, eUnknown) |
                            evidence.agreement().withStanding(pivot, among, eRelaid);
    if (!unknown.empty() && differing.empty()) {
        const std::vector<std::string> relaid = evidence.resourcesWith(Relation::eRelaid, among);
        return {.kind = relaid.empty() ? DoubtKind::eOrderOfAtomics : DoubtKind::eLayoutFollowsSize,
                .buffers = relaid.empty() ? evidence.resourcesWith(Relation::eUnknown, among) : relaid,
                .sighting = evidence.contrast(unknown.nearest(32), pivot)};
    }
    Doubt doubt{.kind = DoubtKind::eLayoutFollowsSize, .buffers = evidence.resourcesFollowingSize()};
    if (!differing.empty()) doubt.sighting = evidence.contrast(differing.nearest(32), pivot);
    const std::vector<std::string> unequal = evidence.resourcesWith(Relation::eDiffers, among);
    if (!doubt.buffers.empty() &&
        std::set(doubt.buffers.begin(), doubt.buffers.end()) == std::set(unequal.begin(), unequal.end()))
        return doubt;
    // A counter that differs while the results agree is likely a work queue's.
    doubt.kind = DoubtKind::eSizesDisagree;
    const auto differs = [&](const Resource& resource) { return std::ranges::count(unequal, resource.label) != 0; };
    const std::vector<Resource>& all = runner.resources().all;
    if (std::ranges::all_of(all, [&](const Resource& x) { return !differs(x) || x.atomic; }) &&
        std::ranges::any_of(all, [&](const Resource& x) { return !differs(x) && x.written && !x.scratch; }))
        doubt.buffers = unequal;
    return doubt;
}

} // namespace tools::verifier
