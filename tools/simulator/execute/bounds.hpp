#pragma once

#include "handlers.hpp"
#include "run.hpp"

namespace vksg::sim {

/// Checks the pointer of an access that is not plainly in order, and reports a write out of bounds. Returns the shade
/// that a read through it gets, if that is undefined. `inside` says whether the access lies within its variable.
inline Shade checkPointer(Subgroup& group, const Op& op, std::size_t lane, const Cell& address, bool inside,
                          bool writes) {
    Run& run = *group.run;
    const Shade shade = address.shade;
    if (shade.undefined() && shade.cause() != Cause::eStrayIndex) {
        run.faults.reportUse(
            op, shade, [&] { return run.who(group, lane) + " addresses " + run.program->names[op.name] + " with"; });
        return {};
    }
    if (inside && !shade.undefined()) return {};
    const std::uint64_t offset = std::min<std::uint64_t>(pointer::offset(address.bits) + op.amount, ~0U);
    if (!inside && (op.mode & handlers::eDescriptor) != 0) {
        if (run.dispatch->robust) return {};
        if (op.variable != 0) {
            std::uint64_t& needed = run.outcome.overruns[run.program->variables[op.variable].start];
            needed = std::max(needed, offset + 8);
        }
    }
    const Shade stray = shade.undefined() ? Shade::undefinedBy(Cause::eStrayRead, shade.origin(), shade.detail)
                                          : Shade::undefinedBy(Cause::eStrayRead, op.index, offset);
    if (!writes) return stray;
    run.faults.report(FaultKind::eOutOfBounds, op,
                      [&] { return run.who(group, lane) + " writes " + run.faults.strayTarget(stray); });
    return {};
}

} // namespace vksg::sim
