#pragma once

#include "verifier/samples.hpp"

namespace tools::verifier {

/// How two results stand to each other, from the best to the worst.
enum class Relation : std::uint8_t {
    eSame,
    eTipped,    ///< The same, but that rounding tips a comparison or a conversion.
    eReordered, ///< The same, but for the order of atomics.
    eUnknown,   ///< The order of atomics changes them beyond comparison.
    eRelaid,    ///< Each subgroup has its own place in them, so they cannot be compared.
    eDiffers,
};

struct Comparison {
    Relation relation = Relation::eSame;
    Difference difference{};           ///< Unless they are the same.
    std::set<std::size_t> resources{}; ///< Those that have that relation.
};

/// A resource after traced runs that differ only in the order of their atomics. The first is the one to be judged.
using Schedules = std::vector<Contents>;

/// Judges two results whose differences before `end` may come of the order of atomics; `inPlace` is the first.
/// They are held to whatever the order is seen to leave alone.
Comparison compareByOrder(const Schedules& a, const Schedules& b, std::size_t end, const Difference& inPlace);

} // namespace tools::verifier
