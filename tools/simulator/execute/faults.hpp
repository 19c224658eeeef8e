#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// Collects a run's faults, each place once.
class Faults {
public:
    explicit Faults(const Program& program) : program_(&program) {}

    /// `describe` is called only the first time.
    void report(FaultKind kind, const Op& op, auto describe, bool note = false, std::uint32_t source = 0) {
        const std::uint64_t key =
            std::uint64_t{op.instruction} << 8 | static_cast<unsigned>(kind) << 1 | (note ? 1U : 0U);
        const auto [entry, isNew] = indices_.try_emplace(key, faults_.size());
        if (isNew) faults_.push_back({kind, note, describe(), program_->module.place(op.instruction), 0, source});
        ++faults_[entry->second].count;
    }

    /// An undefined value is used by `op`. `use` gives what is done with it: "invocation 3 branches on".
    void reportUse(const Op& op, Shade shade, auto use) {
        const Op& source = program_->ops[shade.origin()];
        const auto describe = [&] { return use() + " " + origin(shade, op); };
        if (shade.cause() == Cause::eStrayRead) report(FaultKind::eOutOfBounds, source, describe);
        else report(FaultKind::eUndefined, op, describe, false, source.instruction);
    }

    /// What a stray pointer or read asked for: "sums[8], though sums has 8 elements".
    [[nodiscard]] std::string strayTarget(Shade shade) const;
    /// " (line 12)" if `other` is on a known line that `op` is not on.
    [[nodiscard]] std::string lineOf(const Op& other, const Op& op) const;

    std::vector<Fault> take() { return std::move(faults_); }

private:
    [[nodiscard]] std::string origin(Shade shade, const Op& use) const;

    const Program* program_;
    std::unordered_map<std::uint64_t, std::size_t> indices_;
    std::vector<Fault> faults_;
};

} // namespace vksg::sim
