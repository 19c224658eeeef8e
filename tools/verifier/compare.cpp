#include "verifier/compare.hpp"

#include "verifier/footprint.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tools::verifier {
namespace {

constexpr std::uint32_t otherSchedules = 3;

bool isCompared(const Resource& resource) { return resource.written && !resource.scratch; }

std::vector<Record> recordsFrom(const Contents& contents, const Contents& other, std::size_t start, std::size_t end,
                                std::size_t bytes) {
    std::vector<Sample> samples;
    for (std::size_t offset = start; offset < end; offset = samples.back().end()) {
        // A file has no types of its own.
        const Sample own = contents.around(offset);
        samples.push_back(own.written ? own : contents.like(other.around(offset)));
    }
    return recordsOf(samples, start, bytes);
}

/// Where the part that the job wants compared in any order starts, and the size of its records.
std::pair<std::size_t, std::size_t> unorderedPart(const Resource& resource, std::size_t end) {
    if (!resource.unorderedRecordBytes) return {end, 1};
    const Member array = lastArray(*resource.block.layout);
    const std::uint64_t element = array.layout != nullptr ? std::max<std::uint64_t>(array.layout->stride, 1) : 4;
    return {std::min<std::size_t>(array.layout != nullptr ? array.offset : 0, end),
            *resource.unorderedRecordBytes != 0 ? *resource.unorderedRecordBytes : element};
}

} // namespace

bool Comparer::areIdentical(const Run& a, const Run& b) const {
    for (std::size_t index = 0; index < a.memory.size(); ++index) {
        if (isCompared(runner_->resources().all[index]) && !sameBytes(a.memory[index], b.memory[index])) return false;
    }
    return true;
}

Comparer::Traced Comparer::trace(Way way, std::uint32_t schedule, bool unrounded) {
    way = {way.behaviour, way.stepLimit, schedule, true, unrounded};
    auto rerun = std::make_shared<Rerun>();
    if (runner_->isSmall(*input_)) {
        const std::scoped_lock lock{mutex_};
        const auto [size, lanes, order] = way.behaviour;
        rerun = reruns_.try_emplace({size, lanes, order, schedule, unrounded}, rerun).first->second;
    }
    std::call_once(rerun->once, [&] { rerun->run = runner_->run(*input_, way); });
    return {rerun, &rerun->run};
}

Comparison Comparer::compareOtherOrders(std::size_t index, const Run& a, const Run& b, std::size_t end,
                                        const Difference& inPlace) {
    const Resource& resource = runner_->resources().all[index];
    std::vector<Traced> kept;
    const auto schedulesOf = [&](const Run& run) {
        Schedules schedules{{resource, index, run}};
        for (std::uint32_t schedule = 1; run.outcome.atomicsCompeted && schedule <= otherSchedules; ++schedule) {
            kept.push_back(trace(run.way, schedule, run.way.unrounded));
            if (kept.back()->outcome.finished) schedules.emplace_back(resource, index, *kept.back());
        }
        return schedules;
    };
    return compareByOrder(schedulesOf(a), schedulesOf(b), end, inPlace);
}

Comparison Comparer::compareUpTo(std::size_t end, std::size_t index, const Run& a, const Run* b) {
    const Resource& resource = runner_->resources().all[index];
    const Contents ours{resource, index, a};
    const Contents theirs = b != nullptr ? Contents{resource, index, *b} : Contents{resource};
    const auto [inOrder, recordBytes] = unorderedPart(resource, end);
    // Untraced runs know of no rounding error, so they can show only that two results are the same.
    const bool isFinal = a.way.traced;
    const bool isMadeUp = std::ranges::any_of(input_->sources, [](sim::Sources bits) { return bits != 0; });
    const Fill::Nature nature = isMadeUp ? input_->recipe.fill.nature : Fill::Nature::eOrdinary;

    Difference first{"", {}, 0};
    forEachDisagreement(ours, theirs, inOrder, nature, [&](const SamplePair& pair) {
        if (first.count++ == 0) first = {ours.describe(pair[0].offset), {pair[0].text(), pair[1].text()}};
        return isFinal;
    });
    const bool orderMayMatter = isFinal && b != nullptr && (a.outcome.atomicsCompeted || b->outcome.atomicsCompeted);
    if (first.count != 0 && !orderMayMatter) return {Relation::eDiffers, first};
    if (inOrder < end && !std::ranges::equal(ours.bytes().first(end), theirs.bytes().first(end))) {
        if (const auto odd = compareInAnyOrder(recordsFrom(ours, theirs, inOrder, end, recordBytes),
                                               recordsFrom(theirs, ours, inOrder, end, recordBytes), resource))
            return {Relation::eDiffers, *odd};
    }
    return first.count == 0 || b == nullptr ? Comparison{} : compareOtherOrders(index, a, *b, inOrder, first);
}

/// How far a dispatch gets in a buffer may rightly follow the size, because the workgroup does or because each subgroup
/// takes a row. The program then dispatches to suit, and only what both runs cover can be compared.
Comparison Comparer::compareResource(std::size_t index, const Run& a, const Run* b) {
    const Resource& resource = runner_->resources().all[index];
    Comparison whole = compareUpTo((b != nullptr ? a.memory[index] : resource.expected)->size(), index, a, b);
    if (whole.relation != Relation::eDiffers || b == nullptr || !a.way.traced) return whole;

    const Member array = lastArray(*resource.block.layout);
    const auto reachOf = [&](const Run& run) {
        const std::size_t end = Contents{resource, index, run}.endOfWrites();
        return end - std::min<std::size_t>(array.offset, end);
    };
    const std::array reach{reachOf(a), reachOf(*b)};
    const std::array sizes{a.way.behaviour.size, b->way.behaviour.size};
    const std::array lanes{a.way.lanes(), b->way.lanes()};
    const std::array invocations{runner_->subject().invocations(sizes[0]), runner_->subject().invocations(sizes[1])};
    const auto subgroups = [&](std::size_t side) { return (invocations.at(side) - 1) / lanes.at(side) + 1; };
    if (reach[0] == reach[1]) return whole;
    const std::size_t shared = array.offset + std::min(reach[0], reach[1]);
    if (reach[0] * invocations[1] == reach[1] * invocations[0]) return compareUpTo(shared, index, a, b);
    // Only the start of a later workgroup shows that the shader reckons with the number of subgroups.
    const bool hasSeveral = (input_->recipe.standsForSeveral || input_->recipe.groups != Groups{1, 1, 1}) &&
                            std::ranges::count(runner_->subject().interface().readsWorkgroupId, true) != 0;
    if (!hasSeveral || reach[0] * subgroups(1) != reach[1] * subgroups(0)) return whole;
    const Comparison covered = compareUpTo(shared, index, a, b);
    return covered.relation < Relation::eUnknown && !runner_->job().groups
               ? covered
               : Comparison{Relation::eRelaid, whole.difference};
}

Comparison Comparer::compareAll(const Run& a, const Run* b) {
    Comparison worst;
    for (std::size_t index = 0; index < a.memory.size(); ++index) {
        const Resource& resource = runner_->resources().all[index];
        if (!isCompared(resource) || (b != nullptr ? sameBytes(a.memory[index], b->memory[index]) : !resource.expected))
            continue;
        const Comparison comparison = compareResource(index, a, b);
        if (comparison.relation > worst.relation) worst = comparison;
        if (comparison.relation == worst.relation && worst.relation != Relation::eSame) worst.resources.insert(index);
    }
    return worst;
}

Comparison Comparer::compareTraced(const Run& a, const Run* b) {
    if (compareAll(a, b).relation == Relation::eSame) return {};
    const auto compareAgain = [&](bool unrounded, bool& tips) {
        const Traced ours = trace(a.way, 0, unrounded);
        const Traced theirs = b != nullptr ? trace(b->way, 0, unrounded) : nullptr;
        tips = ours->outcome.roundingDecided || (theirs && theirs->outcome.roundingDecided);
        const bool finished = ours->outcome.finished && (!theirs || theirs->outcome.finished);
        return finished ? compareAll(*ours, theirs.get()) : Comparison{Relation::eDiffers};
    };
    bool tips = false;
    Comparison comparison = compareAgain(false, tips);
    // With many ties, even the arithmetic that stands in for exact arithmetic may tip, and tickets show no pattern.
    const Fill::Nature nature = b != nullptr ? input_->recipe.fill.nature : Fill::Nature::eOrdinary;
    if (nature == Fill::Nature::eDelicate && (tips || comparison.relation == Relation::eUnknown)) return {};
    if (comparison.relation < Relation::eUnknown || !tips) return comparison;
    if (nature == Fill::Nature::eLarge || compareAgain(true, tips).relation < Relation::eUnknown)
        comparison.relation = Relation::eTipped;
    return comparison;
}

Comparison Comparer::compare(const Run& a, const Run& b) { return compareTraced(a, &b); }

Comparison Comparer::compareWithExpected(const Run& run) { return compareTraced(run, nullptr); }

Finding findingOf(const Comparison& comparison, const std::array<std::string, 2>& labels, const Resources& resources) {
    const auto& [subject, values, count] = comparison.difference;
    const std::string buffer = comparison.resources.empty() ? "" : resources.all[*comparison.resources.begin()].label;
    std::string message = fmt::format("{} is {} {}, and {} {}", subject, values[0], labels[0], values[1], labels[1]);
    if (comparison.relation == Relation::eTipped)
        message += ", only because rounding tips a comparison or a conversion";
    if (comparison.relation == Relation::eReordered)
        message += fmt::format(", only because of the order of atomics in buffer {}", buffer);
    const bool isNote = comparison.relation < Relation::eUnknown;
    Finding finding = findingAbout(fmt::format("{} {}", buffer, isNote), name(sim::FaultKind::eDiffers), message);
    finding.note = isNote;
    finding.count = count;
    return finding;
}

} // namespace tools::verifier
