#include "faults.hpp"

#include <fmt/core.h>

namespace vksg::sim {

Fault& Faults::find(FaultKind kind, const Op& op, Severity severity) {
    const std::uint64_t key =
        std::uint64_t{op.instruction} << 8 | static_cast<unsigned>(kind) << 2 | static_cast<unsigned>(severity);
    Fault*& fault = byKey_[key];
    if (fault == nullptr) {
        fault =
            &faults_.emplace_back(kind, severity != Severity::eFault, "", program_->module->place(op.instruction), 0);
        if (fault->place.line == 0) fault->place.assembly = program_->module->assembly(op.instruction);
    }
    return *fault;
}

std::string Faults::lineOf(const Op& other, const Op& op) const {
    const Place there = program_->module->place(other.instruction);
    const Place here = program_->module->place(op.instruction);
    if (there.line == 0 || (there.line == here.line && there.file == here.file)) return "";
    return fmt::format(" ({}{})", there.file == here.file ? "line " : there.file + ":", there.line);
}

void Faults::merge(Fault& kept, Fault& dropped) {
    const std::uint64_t count = std::exchange(dropped.count, 0);
    if (count == 0 || dropped.note != kept.note) return;
    kept.count += count;
    kept.sources &= dropped.sources;
    kept.betweenWorkgroups &= dropped.betweenWorkgroups;
    kept.betweenWrites &= dropped.betweenWrites;
}

std::vector<Fault> Faults::take() {
    std::vector<Fault> kept;
    std::map<std::pair<std::uint32_t, FaultKind>, std::size_t> indices;
    for (Fault& fault : faults_) {
        if (fault.count == 0) continue;
        const auto [entry, isNew] = indices.try_emplace({fault.place.instruction, fault.kind}, kept.size());
        if (isNew) {
            kept.push_back(std::move(fault));
            continue;
        }
        Fault& earlier = kept[entry->second];
        if (earlier.note && !fault.note) earlier = std::move(fault);
        else merge(earlier, fault);
    }
    return kept;
}

} // namespace vksg::sim
