#pragma once

#include "../program.hpp"

namespace vksg::sim {

/// Collects the faults and notes of a run, with one entry for each instruction and FaultKind.
class Faults {
public:
    enum class Severity : std::uint8_t {
        eFault,
        eNote,
        eUndecided, ///< A race that becomes a fault or a note when the run ends, by whether its read was used.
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
    /// Whether there has been a fault that is more than a note.
    [[nodiscard]] bool any() const { return !std::ranges::all_of(faults_, &Fault::note); }

    /// Returns the source line of `other` as " (line 12)", or "" if that line is unknown or is also the line of `op`.
    [[nodiscard]] std::string lineOf(const Op& other, const Op& op) const;

    /// Sets the count of `dropped` to 0, and adds that count to `kept` unless one is a note and the other a fault.
    static void merge(Fault& kept, Fault& dropped);
    /// Moves out the faults and notes, one for each instruction and kind. A fault replaces a note of the same kind.
    std::vector<Fault> take();

private:
    Fault& find(FaultKind kind, const Op& op, Severity severity);

    const Program* program_;
    std::unordered_map<std::uint64_t, Fault*> byKey_;
    std::deque<Fault> faults_;
};

} // namespace vksg::sim
