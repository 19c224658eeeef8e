#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// Collects a run's faults and notes, each place once.
class Faults {
public:
    enum class Severity : std::uint8_t {
        eFault,
        eNote,
        eUndecided, ///< A note that the check which reported it may still turn into a fault.
    };

    explicit Faults(const Program& program) : program_(&program) {}

    /// Counts one occurrence. `describe` gives the message, and is called only for the first. The Fault keeps its
    /// address.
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

    /// Gives " (line 12)" for `other`, or nothing if its line is unknown or the same as that of `op`.
    [[nodiscard]] std::string lineOf(const Op& other, const Op& op) const;

    /// Moves the occurrences of one finding into another. A note that is merged into a fault adds nothing to it.
    static void merge(Fault& kept, Fault& dropped);
    /// Gives the findings. A place keeps one of each kind, and a fault takes precedence over a note.
    std::vector<Fault> take();

private:
    Fault& find(FaultKind kind, const Op& op, Severity severity);

    const Program* program_;
    std::unordered_map<std::uint64_t, Fault*> byKey_;
    std::deque<Fault> faults_;
};

} // namespace vksg::sim
