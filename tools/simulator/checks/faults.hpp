#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// Collects the errors (faults) and warnings (notes) of a run, with one entry for each instruction and FaultKind.
class Faults {
public:
    enum class Severity : std::uint8_t {
        eFault,
        eNote,
        eUndecided, ///< A race that becomes an error if the value it read is ever used, and otherwise a warning.
    };

    explicit Faults(const Program& program) : program_(&program) {}

    /// Counts one occurrence of a fault. `describe` returns the message, and is called only for the first occurrence.
    /// The returned reference stays valid when more faults are reported.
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
    /// Whether any error has been reported. Warnings (notes) do not count.
    [[nodiscard]] bool any() const { return !std::ranges::all_of(faults_, &Fault::note); }

    /// Returns the source line of `other` as " (line 12)", or "" if that line is unknown or is also the line of `op`.
    [[nodiscard]] std::string lineOf(const Op& other, const Op& op) const;

    /// Discards the report `dropped`. Its count of occurrences is added to `kept` if both have the same severity.
    static void merge(Fault& kept, Fault& dropped);
    /// Moves out all reports, one for each instruction and kind. An error hides a warning of the same kind.
    std::vector<Fault> take();

private:
    Fault& find(FaultKind kind, const Op& op, Severity severity);

    const Program* program_;
    std::unordered_map<std::uint64_t, Fault*> byKey_;
    std::deque<Fault> faults_;
};

} // namespace vksg::sim
