#include "verifier/comparison/scalars.hpp"

#include <fmt/core.h>

#include <numeric>

namespace tools::verifier {
namespace {

/// How one byte of a result depends on the order of atomic operations, over all runs.
struct Role {
    bool changes = false;         ///< Running the shader in another execution order changed the byte.
    sim::OrderDependence order{}; ///< Whether the byte's value, address or branch came from an atomic's result.

    [[nodiscard]] bool matters() const { return changes || order.ofValue || order.ofAddress; }
};

/// The part of one run's output that depends on the order of atomic operations, as lists of scalars.
struct Dependent {
    const Contents* contents;
    std::vector<Sample> all{};
    std::vector<Sample> starts{}; ///< Values derived from an atomic's result, such as offsets from atomicAdd().
    std::vector<Sample> others{};
};

using Mismatch = std::optional<Difference>;

/// Compares two lists of scalars, or of elements of `array`, in any order. Zeros are skipped, as they may be unwritten.
Mismatch compareRecords(std::span<const Sample> a, std::span<const Sample> b, const Resource& resource,
                        const Member& array = {}) {
    std::array records{recordsOf(a, array.offset, array.stride()), recordsOf(b, array.offset, array.stride())};
    for (std::vector<Record>& own : records)
        std::erase_if(own, [](const Record& x) { return std::ranges::none_of(x, &Sample::bits); });
    return compareInAnyOrder(std::move(records[0]), std::move(records[1]), resource);
}

Mismatch sameRecords(const Dependent& a, const Dependent& b) {
    return compareRecords(a.all, b.all, a.contents->resource(), a.contents->resource().array());
}

Mismatch sameValues(const Dependent& a, const Dependent& b) {
    return compareRecords(a.all, b.all, a.contents->resource());
}

Mismatch samePlacedValues(const Dependent& a, const Dependent& b) {
    return compareRecords(a.others, b.others, a.contents->resource());
}

std::map<std::uint64_t, std::size_t> countStarts(const Dependent& run) {
    std::map<std::uint64_t, std::size_t> counts;
    for (const Sample& start : run.starts) ++counts[start.bits];
    return counts;
}

/// Treats each value derived from an atomic as the start of a range reserved with atomicAdd(). Maps the buffer offset
/// of each start to its range's length. The last range, and ranges that share a start, are left out.
std::map<std::size_t, std::uint64_t> lengthsOf(const Dependent& run) {
    const std::map<std::uint64_t, std::size_t> counts = countStarts(run);
    std::map<std::size_t, std::uint64_t> lengths;
    for (const Sample& start : run.starts) {
        const auto next = counts.upper_bound(start.bits);
        if (next != counts.end() && counts.at(start.bits) == 1) lengths[start.offset] = next->first - start.bits;
    }
    return lengths;
}

/// Sorts the values derived from atomics, and returns the gaps between them (the first from zero), smallest first.
std::vector<std::uint64_t> stepsOf(const Dependent& run) {
    std::vector<std::uint64_t> steps;
    for (const auto& [start, count] : countStarts(run)) steps.push_back(start);
    std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
    std::ranges::sort(steps);
    return steps;
}

/// Compares how many elements each atomicAdd() on a counter reserved in two runs, ignoring where they start. A count is
/// the gap to the next returned offset, so each run's last count is unknown and may mismatch.
Mismatch sameRanges(const Dependent& a, const Dependent& b) {
    constexpr std::size_t lastRanges = 2;
    const std::map<std::size_t, std::uint64_t> theirs = lengthsOf(b);
    std::vector<Difference> unequal;
    for (const auto& [offset, length] : lengthsOf(a)) {
        if (!theirs.contains(offset) || length == theirs.at(offset) || unequal.size() > lastRanges) continue;
        unequal.push_back({fmt::format("the room from {} to the next offset", a.contents->describe(offset)),
                           {std::to_string(length), std::to_string(theirs.at(offset))}});
    }
    if (unequal.size() > lastRanges) return unequal[0];

    const std::array steps{stepsOf(a), stepsOf(b)};
    std::vector<std::uint64_t> odd;
    std::ranges::set_symmetric_difference(steps[0], steps[1], std::back_inserter(odd));
    const auto [fewer, more] = std::minmax({steps[0].size(), steps[1].size()});
    if (fewer > 4 * lastRanges && more - fewer <= 1 && odd.size() <= 2 * lastRanges &&
        countStarts(a).begin()->first == countStarts(b).begin()->first)
        return samePlacedValues(a, b);
    return Difference{fmt::format("the number of ranges that buffer {} tells apart", a.contents->resource().label),
                      {std::to_string(steps[0].size()), std::to_string(steps[1].size())}};
}

/// Records in `roles` how each byte of a buffer depends on the order of atomics. Returns whether the `runs` differ.
bool addRoles(std::vector<Role>& roles, const Schedules& runs) {
    bool changed = false;
    for (const Contents& run : runs) {
        forEachMismatch(
            runs[0], run, roles.size(), [&](const Sample& first, const Sample& /*other*/, Relation relation) {
                for (std::size_t offset = first.offset; offset < std::min(first.end(), roles.size()); ++offset)
                    if (relation == Relation::eDiffers) roles[offset].changes = changed = true;
                return true;
            });
        for (std::size_t offset = 0; offset < roles.size();) {
            const Sample sample = run.around(offset);
            for (; offset < std::min(sample.end(), roles.size()); ++offset) {
                sim::OrderDependence& order = roles[offset].order;
                order = {order.ofValue || sample.order.ofValue, order.ofAddress || sample.order.ofAddress,
                         order.ofBranch || sample.order.ofBranch};
            }
        }
    }
    return changed;
}

/// Marks more bytes as order-dependent, since a few reruns reveal only some. If a byte stored under a branch on an
/// atomic's result changed, all such bytes are marked. If a byte with no known dependence on an atomic changed (such as
/// the first entry that a hash table probes), every byte is marked.
void spreadChanges(std::vector<Role>& roles) {
    const auto changesAlone = [&](bool isUnderBranch) {
        return std::ranges::any_of(roles, [&](Role role) {
            return role.changes && !role.order.ofValue && !role.order.ofAddress && role.order.ofBranch == isUnderBranch;
        });
    };
    const bool allUnderBranch = changesAlone(true);
    const bool all = changesAlone(false);
    for (Role& role : roles) role.changes = role.changes || all || (allUnderBranch && role.order.ofBranch);
}

Dependent dependentOf(const Contents& run, const std::vector<Role>& roles) {
    Dependent dependent{&run};
    for (std::size_t offset = 0; offset < roles.size();) {
        const Role role = roles[offset];
        if (!role.matters()) {
            ++offset;
            continue;
        }
        const Sample sample = run.around(offset);
        offset = sample.written ? sample.end() : offset + 1;
        if (!sample.written) continue;
        dependent.all.push_back(sample);
        const bool isStart = sample.order.ofValue || (role.order.ofValue && !role.order.ofAddress);
        (isStart ? dependent.starts : dependent.others).push_back(sample);
    }
    return dependent;
}

} // namespace

Comparison compareByOrder(const Schedules& a, const Schedules& b, std::size_t end, const Difference& inPlace) {
    std::vector<Role> roles(end);
    const std::array changed{addRoles(roles, a), addRoles(roles, b)};
    if (!changed[0] && !changed[1]) return {Relation::eDiffers, inPlace};

    spreadChanges(roles);
    Mismatch unexcused;
    forEachMismatch(a[0], b[0], roles.size(), [&](const Sample& ours, const Sample& theirs, Relation relation) {
        if (relation == Relation::eDiffers && !roles[ours.offset].matters())
            unexcused = {a[0].describe(ours.offset), {ours.text(), theirs.text()}};
        return !unexcused;
    });
    if (unexcused) return {Relation::eDiffers, *unexcused};

    std::array<std::vector<Dependent>, 2> sides;
    for (const Contents& run : a) sides[0].push_back(dependentOf(run, roles));
    for (const Contents& run : b) sides[1].push_back(dependentOf(run, roles));
    // Use the strictest comparison under which a run still equals its own reruns in other execution orders.
    for (const auto compare : {sameRecords, sameValues, sameRanges, samePlacedValues}) {
        const auto survivesReordering = [&](std::size_t side) {
            const std::vector<Dependent>& runs = sides.at(side);
            return changed.at(side) && std::ranges::none_of(std::span{runs}.subspan(1), [&](const Dependent& run) {
                       return compare(runs[0], run).has_value();
                   });
        };
        if (!survivesReordering(0) && !survivesReordering(1)) continue;
        const Mismatch mismatch = compare(sides[0][0], sides[1][0]);
        // Reruns may get the same atomicAdd() offsets by chance, so accept runs that reserved equal amounts.
        if (mismatch && !sameRanges(sides[0][0], sides[1][0])) return {Relation::eReordered, inPlace};
        if (mismatch) return {Relation::eDiffers, *mismatch};
        if (compare != samePlacedValues) return {Relation::eReordered, inPlace};
    }
    return {Relation::eUnordered, inPlace};
}

} // namespace tools::verifier
