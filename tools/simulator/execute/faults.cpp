#include "faults.hpp"

#include "handlers.hpp"

namespace vksg::sim {

std::string Faults::strayTarget(Shade shade) const {
    const Op& op = program_->ops[shade.origin()];
    const std::string& name = program_->names[op.name];
    if (shade.has(Shade::partial)) return name + ", out of bounds";
    if (op.run == handlers::index) {
        std::string element = name + "[" + std::to_string(signExtend(shade.detail, 32)) + "]";
        if (op.limit == 0) return element;
        return element + ", though " + name + " has " + std::to_string(op.limit) +
               (op.limit == 1 ? " element" : " elements");
    }
    if ((op.mode & handlers::ePhysical) != 0) return name + ", at an address that is in no buffer";
    if (op.variable == 0) return name + " at offset " + std::to_string(shade.detail) + ", past its end";
    return program_->variables[op.variable].block.fieldAt(shade.detail).name + ", past the end of its memory";
}

std::string Faults::lineOf(const Op& other, const Op& op) const {
    const Place there = program_->module.place(other.instruction);
    const Place here = program_->module.place(op.instruction);
    if (there.line == 0 || (there.line == here.line && there.file == here.file)) return "";
    return " (" + (there.file == here.file ? "line " : there.file + ":") + std::to_string(there.line) + ")";
}

std::string Faults::origin(Shade shade, const Op& use) const {
    const Op& op = program_->ops[shade.origin()];
    const std::string where = lineOf(op, use);
    const bool hasDetail = !shade.has(Shade::partial);
    switch (shade.cause()) {
    case Cause::eUnwritten: {
        const bool located = hasDetail && op.variable != 0;
        const std::string name =
            located ? program_->variables[op.variable].block.fieldAt(shade.detail).name : program_->names[op.name];
        return "a value from " + (name.empty() ? "a variable" : name) + where + ", which nothing has written";
    }
    case Cause::eAbsentLane:
        return "a value from " + (hasDetail ? "lane " + std::to_string(signExtend(shade.detail, 32)) : "a lane") +
               where + ", which is absent or inactive";
    case Cause::eLongShift:
        return "the result of a shift" + (hasDetail ? " by " + std::to_string(shade.detail) : "") + where +
               ", which is too long for " + std::to_string(op.width) + " bits";
    case Cause::eDivisionByZero: return "the result of a division by zero" + where;
    case Cause::eNoSuchElement: return "a component or a ballot's bit that does not exist" + where;
    default: return "a value read from " + strayTarget(shade);
    }
}

} // namespace vksg::sim
