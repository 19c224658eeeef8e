#pragma once

#include "verifier/verdict.hpp"

#include <map>

namespace tools::verifier {

/// Which sizes give the same results, over all inputs, and what follows from that.
class Agreement {
public:
    /// As Relation has them.
    enum class Standing : std::uint8_t { eSame, eUnknown, eRelaid, eDiffers };

    /// The worst that is said of a pair stands.
    void record(SubgroupSize a, SubgroupSize b, Standing standing);
    [[nodiscard]] Standing between(SubgroupSize a, SubgroupSize b) const;
    /// Those of `sizes` that have that standing with `size`.
    [[nodiscard]] SizeSet withStanding(SubgroupSize size, SizeSet sizes, Standing standing) const;

    /// Within a group, each size agrees with every other.
    [[nodiscard]] std::vector<SizeSet> groupsOf(SizeSet sizes) const;

private:
    std::map<std::pair<std::uint32_t, std::uint32_t>, Standing> standings_;
};

struct Question {
    SizeSet sound;   ///< The sizes that ran without a fault.
    SizeSet holding; ///< Those that hold the whole workgroup, and count as one.
    std::optional<SizeSet> claimed{};
    std::optional<SubgroupSize> reference{};
};

/// The sound sizes that are neither right nor differing are undecided.
struct Decision {
    Basis basis = Basis::eNone;
    std::optional<SubgroupSize> truth{};
    SizeSet right{};
    SizeSet differing{};
    bool comparedWithNothing = false;
};

/// Which result is the right one.
Decision decide(const Agreement& agreement, const Question& question);

} // namespace tools::verifier
