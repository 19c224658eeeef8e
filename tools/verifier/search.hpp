#pragma once

#include "verifier/evidence.hpp"

namespace tools::verifier {

/// No further input is tried once Runner::work() has passed this, or four times this while few have shown anything.
inline constexpr std::uint64_t searchBudget = std::uint64_t{1} << 31;
inline constexpr std::size_t mostInputs = 256;

struct SearchResult {
    Effort effort;
    /// A few that showed something, and something new.
    std::vector<Input> telling{};
    /// Why no size can be called right, or just the `spared` ones.
    std::optional<Doubt> doubt{};
    std::optional<Doubt> doubtOfSpared{};
    SizeSet spared{};
};

/// Tries inputs for whatever the job leaves open, and adds those that count to `evidence`.
SearchResult search(Runner& runner, Evidence& evidence);

} // namespace tools::verifier
