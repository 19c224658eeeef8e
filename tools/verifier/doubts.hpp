#pragma once

#include "verifier/evidence.hpp"

/// The reasons for which runs without a fault may still tell nothing.
namespace tools::verifier {

/// Names what is made up in the resources that `sources` has bits for, or with 0 in all that the shader reads.
Doubt doubtAbout(Doubt::Kind kind, const Resources& resources, sim::Sources sources = 0);

/// A workgroup of one invocation is right at every size, and shows nothing.
std::optional<Doubt> doubtWorkgroup(const Subject& subject);

/// A specialization constant whose default keeps code from running.
struct Gate {
    UnsetConstant constant;
    std::vector<std::string> unread; ///< The buffers that only such code reads.
};

/// Tries other values for the unset constants. It prefers one that keeps a buffer unread.
std::optional<Gate> findGate(Runner& runner, const Evidence& evidence, const Input& input);

/// If that default may be why the runs saw nothing.
std::optional<Doubt> doubtGate(const Gate& gate, const Evidence& evidence);

/// Whether what the shader does with subgroups ran at all, and whether anything was left to compare.
std::optional<Doubt> doubtCoverage(const Runner& runner, const Evidence& evidence);

/// Why the results of these sizes, which have no faults, do not show which are right.
Doubt doubtResults(const Runner& runner, const Evidence& evidence, SizeSet undecided,
                   std::optional<SubgroupSize> truth);

} // namespace tools::verifier
