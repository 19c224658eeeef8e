#pragma once

#include "cli/verify/buffers.hpp"

namespace tools {

/// How a run left the buffers, or how it should have.
struct Results {
    std::string label;          ///< "at size 32"
    std::vector<Bytes> buffers; ///< In the order of the inputs. One that is empty is not compared.
    sim::Outcome outcome;       ///< Without `written` for what --expect gives.
};

/// A scalar in a buffer.
struct Sample {
    std::uint64_t bits = 0;
    double error = 0; ///< How far rounding can have moved it.
    std::uint32_t bytes = 1;
    sim::Layout::Kind kind = sim::Layout::Kind::eUnsigned;
};

struct Comparison {
    std::vector<sim::Fault> faults; ///< `differs` for each buffer that does, and notes on the order of atomics.
    /// The first few scalars that differ, by buffer and offset.
    std::vector<std::pair<std::pair<std::size_t, std::size_t>, Sample>> differences;

    /// Whether two runs that were compared with the same one agree with each other.
    [[nodiscard]] bool agreesWith(const Comparison& other) const;
};

/// Two runs under one behaviour, in which atomics came in different orders.
struct Rerun {
    const Results* first;
    const Results* again;
};

/// A difference is put down to the order of atomics only where one of `reruns` shows that the order matters.
Comparison compare(const std::vector<BufferInput>& inputs, const Results& actual, const Results& wanted,
                   std::span<const Rerun> reruns = {});

} // namespace tools
