#include "verifier/order.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <numeric>

namespace tools::verifier {
namespace {

/// What the order of atomics does to a byte, in any of the runs.
struct Role {
    bool changes = false;  ///< Another order was seen to change it.
    bool isTicket = false; ///< It has a fixed place, and comes of what an atomic returned.
    bool isPlaced = false; ///< What an atomic returned chose its place.

    bool isSteered = false; ///< It was stored under a branch on that.

    [[nodiscard]] bool matters() const { return changes || isTicket || isPlaced; }
};

/// What one run wrote where the order matters.
struct Dependent {
    const Resource* resource;
    const Contents* contents;
    std::vector<Sample> all{};
    std::vector<Sample> tickets{};
    std::vector<Sample> others{};
};

using Mismatch = std::optional<Difference>;

/// A zero may as well be memory that was left alone.
std::vector<Record> withoutZeros(std::vector<Record> records) {
    std::erase_if(records, [](const Record& record) {
        return std::ranges::all_of(record, [](const Sample& sample) { return sample.bits == 0; });
    });
    return records;
}

Mismatch compareValues(std::span<const Sample> a, std::span<const Sample> b, const Resource& resource) {
    return compareInAnyOrder(withoutZeros(recordsOf(a, 0, 1)), withoutZeros(recordsOf(b, 0, 1)), resource);
}

Mismatch sameRecords(const Dependent& a, const Dependent& b) {
    const Member array = lastArray(*a.resource->block.layout);
    const std::size_t bytes = array.layout != nullptr ? std::max<std::size_t>(array.layout->stride, 1) : 1;
    return compareInAnyOrder(withoutZeros(recordsOf(a.all, array.offset, bytes)),
                             withoutZeros(recordsOf(b.all, array.offset, bytes)), *a.resource);
}

Mismatch sameValues(const Dependent& a, const Dependent& b) { return compareValues(a.all, b.all, *a.resource); }

Mismatch samePlacedValues(const Dependent& a, const Dependent& b) {
    return compareValues(a.others, b.others, *a.resource);
}

std::map<std::uint64_t, std::size_t> countTickets(const Dependent& run) {
    std::map<std::uint64_t, std::size_t> counts;
    for (const Sample& ticket : run.tickets) ++counts[ticket.bits];
    return counts;
}

/// By the place of each ticket that no other equals: how far it is to the next.
std::map<std::size_t, std::uint64_t> roomsOf(const Dependent& run) {
    const std::map<std::uint64_t, std::size_t> counts = countTickets(run);
    std::map<std::size_t, std::uint64_t> rooms;
    for (const Sample& ticket : run.tickets) {
        const auto next = counts.upper_bound(ticket.bits);
        if (next != counts.end() && counts.at(ticket.bits) == 1) rooms[ticket.offset] = next->first - ticket.bits;
    }
    return rooms;
}

/// From each ticket to the next greater one, sorted.
std::vector<std::uint64_t> stepsOf(const Dependent& run) {
    std::vector<std::uint64_t> steps;
    for (const auto& [ticket, count] : countTickets(run)) steps.push_back(ticket);
    std::adjacent_difference(steps.begin(), steps.end(), steps.begin());
    std::ranges::sort(steps);
    return steps;
}

/// Ranges that atomics hand out start anywhere, but each has its own length. The last range of each run shows none.
Mismatch sameRanges(const Dependent& a, const Dependent& b) {
    constexpr std::size_t lastRanges = 2;
    const std::map<std::size_t, std::uint64_t> theirs = roomsOf(b);
    std::vector<Difference> unequal;
    for (const auto& [offset, room] : roomsOf(a)) {
        if (!theirs.contains(offset) || room == theirs.at(offset) || unequal.size() > lastRanges) continue;
        unequal.push_back({fmt::format("the room from {} to the next offset", a.contents->describe(offset)),
                           {std::to_string(room), std::to_string(theirs.at(offset))}});
    }
    if (unequal.size() > lastRanges) return unequal[0];

    const std::array steps{stepsOf(a), stepsOf(b)};
    std::vector<std::uint64_t> odd;
    std::ranges::set_symmetric_difference(steps[0], steps[1], std::back_inserter(odd));
    const auto [fewer, more] = std::minmax({steps[0].size(), steps[1].size()});
    if (fewer > 4 * lastRanges && more - fewer <= 1 && odd.size() <= 2 * lastRanges &&
        countTickets(a).begin()->first == countTickets(b).begin()->first)
        return samePlacedValues(a, b);
    return Difference{fmt::format("the number of ranges that buffer {} tells apart", a.resource->label),
                      {std::to_string(steps[0].size()), std::to_string(steps[1].size())}};
}

/// A way to look at results that the order of atomics may leave alone.
struct Aspect {
    Mismatch (*compare)(const Dependent&, const Dependent&);
    bool isWhole; ///< It leaves out nothing but the order, so results that match in it are the same.
};

/// The first that the order leaves alone decides.
constexpr std::array<Aspect, 4> aspects{{
    {sameRecords, true},
    {sameValues, true},
    {sameRanges, true},
    {samePlacedValues, false},
}};

/// Says whether the order changed anything.
bool addRoles(std::vector<Role>& roles, const Schedules& runs) {
    bool changed = false;
    for (const Contents& run : runs) {
        forEachDisagreement(runs[0], run, roles.size(), Fill::Nature::eDelicate, [&](const SamplePair& pair) {
            for (std::size_t offset = pair[0].offset; offset < std::min(pair[0].end(), roles.size()); ++offset)
                roles[offset].changes = changed = true;
            return true;
        });
        for (std::size_t offset = 0; offset < roles.size();) {
            const Sample sample = run.around(offset);
            for (; offset < std::min(sample.end(), roles.size()); ++offset) {
                roles[offset].isPlaced = roles[offset].isPlaced || sample.order.ofAddress;
                roles[offset].isTicket = roles[offset].isTicket || sample.order.ofValue;
                roles[offset].isSteered = roles[offset].isSteered || sample.order.ofBranch;
            }
        }
    }
    return changed;
}

/// A few other orders change only some of what they could. A branch on a ticket still excuses nothing unless one
/// changes something that only such a branch steers. What a loop on a ticket did not touch, as the first slot that a
/// hash table tries, has no mark at all.
void spreadChanges(std::vector<Role>& roles) {
    const auto changesAlone = [&](bool isSteered) {
        return std::ranges::any_of(roles, [&](Role role) {
            return role.changes && !role.isTicket && !role.isPlaced && role.isSteered == isSteered;
        });
    };
    const bool allSteered = changesAlone(true);
    const bool all = changesAlone(false);
    for (Role& role : roles) role.changes = role.changes || all || (allSteered && role.isSteered);
}

Dependent dependentOf(const Contents& run, const std::vector<Role>& roles) {
    Dependent dependent{&run.resource(), &run};
    for (std::size_t offset = 0; offset < roles.size();) {
        const Role role = roles[offset];
        if (!role.matters()) {
            ++offset;
            continue;
        }
        const Sample sample = run.around(offset);
        // Scalars of several widths may share a word.
        offset = sample.written ? sample.end() : offset + 1;
        if (!sample.written) continue;
        dependent.all.push_back(sample);
        const bool isTicket = sample.order.ofValue || (role.isTicket && !role.isPlaced);
        (isTicket ? dependent.tickets : dependent.others).push_back(sample);
    }
    return dependent;
}

} // namespace

Comparison compareByOrder(const Schedules& a, const Schedules& b, std::size_t end, const Difference& inPlace) {
    std::vector<Role> roles(std::min(end, std::max(a[0].endOfWrites(), b[0].endOfWrites())));
    const std::array changed{addRoles(roles, a), addRoles(roles, b)};
    if (!changed[0] && !changed[1]) return {Relation::eDiffers, inPlace};

    spreadChanges(roles);
    Mismatch unexcused;
    forEachDisagreement(a[0], b[0], roles.size(), Fill::Nature::eDelicate, [&](const SamplePair& pair) {
        if (!roles[pair[0].offset].matters())
            unexcused = {a[0].describe(pair[0].offset), {pair[0].text(), pair[1].text()}};
        return !unexcused;
    });
    if (unexcused) return {Relation::eDiffers, *unexcused};

    std::array<std::vector<Dependent>, 2> sides;
    for (const Contents& run : a) sides[0].push_back(dependentOf(run, roles));
    for (const Contents& run : b) sides[1].push_back(dependentOf(run, roles));
    for (const Aspect& aspect : aspects) {
        const auto withstandsOrder = [&](std::size_t side) {
            const std::vector<Dependent>& runs = sides.at(side);
            return changed.at(side) && std::ranges::none_of(std::span{runs}.subspan(1), [&](const Dependent& run) {
                       return aspect.compare(runs[0], run).has_value();
                   });
        };
        if (!withstandsOrder(0) && !withstandsOrder(1)) continue;
        const Mismatch mismatch = aspect.compare(sides[0][0], sides[1][0]);
        // Where the lengths of ranges repeat, their offsets may withstand the order by chance.
        if (mismatch && !sameRanges(sides[0][0], sides[1][0])) return {Relation::eReordered, inPlace};
        if (mismatch) return {Relation::eDiffers, *mismatch};
        if (aspect.isWhole) return {Relation::eReordered, inPlace};
    }
    return {Relation::eUnknown, inPlace};
}

} // namespace tools::verifier
