#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// Collects a run's faults and notes, each place once.
class Faults {
public:
    enum class Severity : std::uint8_t {
        eFault,
        eNote,
        eUnsettled, ///< A note that whoever reported it may still turn into a fault.
    };

    explicit Faults(const Program& program) : program_(&program) {}

    /// `describe` is called only the first time. The result lives as long as this does.
    Fault& report(FaultKind kind, const Op& op, Sources sources, auto describe, Severity severity = Severity::eFault) {
        Fault& fault = find(kind, op, severity);
        if (fault.count++ == 0) {
            fault.message = describe();
            fault.sources = sources;
        }
        fault.sources &= sources;
        return fault;
    }
    void note(FaultKind kind, const Op& op, auto describe) { report(kind, op, 0, describe, Severity::eNote); }

    /// " (line 12)" if `other` is on a known line that `op` is not on.
    [[nodiscard]] std::string lineOf(const Op& other, const Op& op) const;

    /// A place keeps one finding of each kind: its fault, if it has one.
    std::vector<Fault> take();

private:
    Fault& find(FaultKind kind, const Op& op, Severity severity);

    const Program* program_;
    std::unordered_map<std::uint64_t, Fault*> byKey_;
    std::deque<Fault> faults_;
};

} // namespace vksg::sim
