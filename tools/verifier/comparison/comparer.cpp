#include "verifier/comparison/comparer.hpp"

#include <fmt/core.h>

namespace tools::verifier {
namespace {

std::vector<Record> recordsFrom(const Contents& contents, const Contents& other, std::size_t start, std::size_t end,
                                std::size_t bytes) {
    std::vector<Sample> samples;
    for (std::size_t offset = start; offset < end; offset = samples.back().end()) {
        // A file of expected results has no type information, so its scalars take their types from `other`.
        const Sample own = contents.around(offset);
        samples.push_back(own.written ? own : contents.like(other.around(offset)));
    }
    return recordsOf(samples, start, bytes);
}

/// Returns the start offset and the record size of the part of a buffer whose records may come in any order.
std::pair<std::size_t, std::size_t> unorderedPart(const Resource& resource, std::size_t end) {
    if (!resource.unorderedRecordBytes) return {end, 1};
    const Member array = resource.array();
    const std::uint64_t element = array.layout != nullptr ? array.stride() : 4;
    return {std::min<std::size_t>(array.layout != nullptr ? array.offset : 0, end),
            *resource.unorderedRecordBytes != 0 ? *resource.unorderedRecordBytes : element};
}

/// Whether two runs left the same bytes in a buffer, apart from the order of many elements of its last array.
bool holdSameElements(const Member& array, const Bytes& a, const Bytes& b) {
    const std::array<std::string_view, 2> both{
        {{reinterpret_cast<const char*>(a.data()), a.size()}, {reinterpret_cast<const char*>(b.data()), b.size()}}};
    if (array.layout == nullptr || firstDifference(a, b, 0) < array.offset) return false;
    std::array<std::vector<std::string_view>, 2> moved;
    for (std::size_t offset = 0; (offset = firstDifference(a, b, offset)) < a.size(); offset += array.stride()) {
        offset -= (offset - array.offset) % array.stride();
        for (std::size_t side = 0; side < 2; ++side)
            moved.at(side).push_back(both.at(side).substr(offset, array.stride()));
    }
    if (moved[0].size() < tuning::manyElements) return false;
    for (std::vector<std::string_view>& elements : moved) std::ranges::sort(elements);
    return moved[0] == moved[1];
}

/// Returns how many bytes of a buffer to compare between two runs. If their invocation counts differ and each wrote a
/// proportional part of the buffer, only the part that both wrote is compared.
std::size_t endOfCommonPart(const Contents& a, std::uint64_t invocationsOfA, const Contents& b,
                            std::uint64_t invocationsOfB) {
    if (invocationsOfA == invocationsOfB) return b.bytes().size();
    const std::size_t start = std::min<std::size_t>(a.resource().array().offset, b.bytes().size());
    const std::array ends{std::max(a.endOfWrites(), start), std::max(b.endOfWrites(), start)};
    const bool isProportional = (ends[0] - start) * invocationsOfB == (ends[1] - start) * invocationsOfA;
    return isProportional && ends[0] != ends[1] ? std::min(ends[0], ends[1]) : b.bytes().size();
}

/// Whether two buffers hold many 32-bit offsets from atomicAdd() that reserve equal amounts in different orders: each
/// word's gap to the next larger offset must match. A mere permutation does not count, as a wrong index gives one too.
bool holdSameRanges(const Bytes& a, const Bytes& b) {
    std::array<std::vector<std::uint64_t>, 2> starts; // Each entry is (word's value << 32) | word's index.
    for (std::size_t offset = 0; a.size() % 4 == 0 && offset < a.size(); offset += 4) {
        std::array<std::uint32_t, 2> words{};
        std::memcpy(words.data(), &a[offset], 4);
        std::memcpy(&words[1], &b[offset], 4);
        for (std::size_t side = 0; side < 2 && (words[0] | words[1]) != 0; ++side)
            starts.at(side).push_back(std::uint64_t{words.at(side)} << 32 | starts.at(side).size());
    }
    if (starts[0].size() < tuning::manyElements) return false;
    const auto wordOf = [](std::uint64_t start) { return static_cast<std::uint32_t>(start >> 32); };
    std::vector<std::uint32_t> lengths(starts[0].size());
    for (std::vector<std::uint64_t>& own : starts) {
        std::ranges::sort(own);
        for (std::size_t i = 1; i < own.size(); ++i) {
            const std::uint32_t length = wordOf(own[i]) - wordOf(own[i - 1]);
            const std::uint32_t known = std::exchange(lengths[own[i - 1] & UINT32_MAX], length);
            if (length == 0 || (known != 0 && known != length)) return false;
        }
    }
    return wordOf(starts[0][0]) == wordOf(starts[1][0]) &&
           !std::ranges::equal(starts[0], starts[1], {}, wordOf, wordOf);
}

} // namespace

Comparer::Traced Comparer::trace(const Run& run, std::uint32_t schedule, bool unrounded) {
    constexpr std::size_t mostKeptBytes = 1U << 26;
    const auto [size, lanes, order] = run.settings.behaviour;
    const std::tuple key{size, lanes, order, schedule, unrounded};
    if (traced_.contains(key)) return traced_[key];
    const RunSettings settings{run.settings.behaviour, run.settings.stepLimit, schedule, true, unrounded};
    const auto traced = std::make_shared<const Run>(runner_->run(*input_, settings));
    // The first run with rounding errors tracked is cached whatever its size, since later comparisons usually need it.
    return traced_.size() * runner_->writableBytes(*input_) < mostKeptBytes ? traced_[key] = traced : traced;
}

Contents Comparer::contentsOf(std::size_t index, const Run* run) const {
    const Resource& resource = runner_->resources.all[index];
    return run != nullptr ? Contents{resource, index, *run, input_->extents[index]} : Contents{resource};
}

Comparison Comparer::compareScalars(std::size_t index, const Run& a, const Run* b, std::span<const Traced> rounded) {
    const Contents ours = contentsOf(index, &a);
    const Contents theirs = contentsOf(index, b);
    const auto invocations = [&](const Run& run) {
        return runner_->subject.invocations(run.settings.size(), input_->choices.constants) *
               std::uint64_t{run.groups[0]};
    };
    const bool mayCoverLess = a.settings.traced && b != nullptr && !runner_->job.sizeConstants.empty();
    const std::size_t end =
        mayCoverLess ? endOfCommonPart(ours, invocations(a), theirs, invocations(*b)) : theirs.bytes().size();
    // Whether a scalar differs between the runs with exact and with rounded arithmetic, as happens near a tie.
    const auto roundingDecides = [&](std::size_t side, const Sample& exact) {
        return side < rounded.size() && rounded[0] && rounded[side] &&
               contentsOf(index, rounded[side].get()).like(exact).bits != exact.bits;
    };
    const auto [inPlace, recordBytes] = unorderedPart(ours.resource(), end);
    Comparison worst;
    forEachMismatch(ours, theirs, inPlace, [&](const Sample& x, const Sample& y, Relation relation) {
        runner_->work += tuning::workPerComparedScalar;
        if (relation == Relation::eNotFinite && input_->isFinite) relation = Relation::eDiffers;
        if (roundingDecides(0, x) || roundingDecides(1, y)) relation = Relation::eImprecise;
        if (relation == worst.relation) ++worst.difference.count;
        if (relation > worst.relation) worst = {relation, {ours.describe(x.offset), {x.text(), y.text()}}};
        return a.settings.traced;
    });
    if (inPlace < end && !std::ranges::equal(ours.bytes().first(end), theirs.bytes().first(end))) {
        if (const auto odd = compareInAnyOrder(recordsFrom(ours, theirs, inPlace, end, recordBytes),
                                               recordsFrom(theirs, ours, inPlace, end, recordBytes), ours.resource()))
            return {Relation::eDiffers, *odd};
    }
    if (worst.relation != Relation::eDiffers || !a.settings.traced || b == nullptr) return worst;
    if (a.settings.schedule == b->settings.schedule && !a.outcome.atomicsCompeted && !b->outcome.atomicsCompeted)
        return worst;

    const std::size_t written = std::min(inPlace, std::max(ours.endOfWrites(), theirs.endOfWrites()));
    runner_->work += inPlace * tuning::workPerMadeUpByte + 3 * written * tuning::workPerReorderedByte;
    if (a.settings.schedule != b->settings.schedule)
        return compareByOrder({ours, theirs}, {theirs}, written, worst.difference);
    return compareRescheduled(index, a, *b, written, worst.difference);
}

/// Reruns two differing runs in other execution orders. It then compares the first `written` bytes of buffer `index`,
/// ignoring the differences that execution order alone can cause.
Comparison Comparer::compareRescheduled(std::size_t index, const Run& a, const Run& b, std::size_t written,
                                        const Difference& inPlace) {
    std::vector<Traced> kept;
    std::array<Schedules, 2> sides{{{contentsOf(index, &a)}, {contentsOf(index, &b)}}};
    for (std::uint32_t schedule = 1; schedule <= tuning::otherSchedules; ++schedule) {
        for (std::size_t side = 0; side < 2; ++side) {
            const Run& run = side == 0 ? a : b;
            if (run.outcome.atomicsCompeted &&
                kept.emplace_back(trace(run, schedule, run.settings.unrounded))->outcome.finished)
                sides.at(side).push_back(contentsOf(index, kept.back().get()));
        }
        if (kept.empty() || (schedule != 1 && schedule != tuning::otherSchedules)) continue;
        // One rerun may prove that the results are only reordered. Any other conclusion needs all the reruns.
        runner_->work += kept.size() * written * tuning::workPerReorderedByte;
        Comparison comparison = compareByOrder(sides[0], sides[1], written, inPlace);
        if (comparison.relation == Relation::eReordered || schedule != 1) return comparison;
    }
    return {Relation::eDiffers, inPlace};
}

Comparison Comparer::compareResource(std::size_t index, const Run& a, const Run* b) {
    const Comparison plain = compareScalars(index, a, b);
    if (plain.relation == Relation::eSame) return {};
    // If two execution orders give other offsets but equal gaps between them, the offsets come from an atomic
    // allocator.
    if (b != nullptr && (runner_->ranges.contains(index) || a.settings.schedule != b->settings.schedule) &&
        holdSameRanges(*a.memory[index], *b->memory[index])) {
        runner_->ranges.insert(index);
        return {Relation::eReordered, plain.difference};
    }
    const bool isReordered = b != nullptr && runner_->reordered.contains(index);
    if (isReordered && holdSameElements(runner_->resources.all[index].array(), *a.memory[index], *b->memory[index]))
        return {Relation::eReordered, plain.difference};
    const auto traceBoth = [&](bool unrounded) {
        const Traced theirs = b != nullptr ? trace(*b, b->settings.schedule, unrounded) : nullptr;
        return std::array{trace(a, a.settings.schedule, unrounded), theirs};
    };
    const std::array rounded = traceBoth(false);
    Comparison comparison = compareScalars(index, *rounded[0], rounded[1].get());
    const bool roundingDecided =
        std::ranges::any_of(rounded, [](const Traced& x) { return x && x->outcome.roundingDecided; });
    if (comparison.relation == Relation::eReordered) runner_->reordered.insert(index);
    if (comparison.relation <= Relation::eImprecise || !roundingDecided) return comparison;
    const std::array exact = traceBoth(true);
    const Relation again = compareScalars(index, *exact[0], exact[1].get(), rounded).relation;
    if (again <= Relation::eImprecise) comparison.relation = std::max(again, Relation::eRounded);
    return comparison;
}

Comparison Comparer::compare(const Run& a, const Run* b) {
    Comparison worst;
    for (std::size_t index = 0; index < a.memory.size(); ++index) {
        const Resource& resource = runner_->resources.all[index];
        if (!resource.isCompared() || (b == nullptr && !resource.expected)) continue;
        const Comparison comparison = compareResource(index, a, b);
        if (comparison.relation > worst.relation) worst = comparison;
        if (comparison.relation == worst.relation && worst.relation != Relation::eSame)
            worst.buffers.insert(resource.label);
    }
    return worst;
}

Finding findingOf(const Comparison& comparison, const std::array<std::string, 2>& labels) {
    const auto& [subject, values, count] = comparison.difference;
    const std::string buffer = comparison.buffers.empty() ? "" : *comparison.buffers.begin();
    std::string message = fmt::format("{} is {} {}, and {} {}", subject, values[0], labels[0], values[1], labels[1]);
    if (comparison.relation == Relation::eRounded)
        message += ", only because rounding decides a comparison or a conversion";
    if (comparison.relation == Relation::eReordered)
        message += ", only because of the order of atomics in buffer " + buffer;
    const bool isNote = comparison.relation < Relation::eImprecise;
    Finding finding = findingAbout(fmt::format("{} {}", buffer, isNote), name(sim::FaultKind::eDiffers), message);
    finding.note = isNote;
    finding.count = count;
    return finding;
}

} // namespace tools::verifier
