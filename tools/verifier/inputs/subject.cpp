#include "verifier/inputs/subject.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>

namespace tools::verifier {
namespace {

/// If an instruction compares a specialization constant that the user left unset with a literal, records values to try.
void noteComparison(std::span<const std::uint32_t> in, const std::map<std::uint32_t, OpenConstant*>& open,
                    const std::map<std::uint32_t, std::uint32_t>& literals) {
    const std::uint32_t opcode = in[0] & spv::OpCodeMask;
    for (std::size_t i = 3; opcode == spv::OpSwitch && open.contains(in[1]) && i < in.size(); i += 2)
        open.at(in[1])->compared.insert(in[i]);
    const std::uint32_t operation = opcode == spv::OpSpecConstantOp ? in[3] : opcode;
    if (operation < spv::OpIEqual || operation > spv::OpSLessThanEqual) return;
    const std::span operands = in.last(2);
    const auto [constant, literal] =
        open.contains(operands[0]) ? std::pair{operands[0], operands[1]} : std::pair{operands[1], operands[0]};
    if (!open.contains(constant) || !literals.contains(literal)) return;
    open.at(constant)->compared.insert(literals.at(literal));
    if (operation > spv::OpINotEqual) open.at(constant)->compared.insert(literals.at(literal) + 1);
}

} // namespace

Subject::Subject(const Job& job, sim::Shader shader) : job_(&job), shader_(std::move(shader)) {
    readWords();
    for (auto& [id, constant] : constants) {
        const auto width = [&](const sim::Specialization& chosen) {
            const sim::Kernel* kernel = find(32, chosen);
            return kernel != nullptr ? kernel->interface().workgroupSize[0] : 0;
        };
        if (!constant.isPlaceholder() || width({}) > 1) continue;
        constant.setsWorkgroup = width({{id, tuning::workgroupSizes[0]}}) > 1;
        if (constant.setsWorkgroup) constant.usual = tuning::workgroupSizes[0];
    }
    for (const SubgroupSize size : SizeSet::all()) {
        if (find(size, {}) != nullptr) sizes_ = sizes_ | SizeSet{size};
        else leftOut.push_back({{size}, std::get<sim::Refusal>(kernels_.at(specializationAt(size, {}))).what()});
    }
    if (sizes_.empty()) throw sim::Refusal{std::get<sim::Refusal>(kernels_.at(specializationAt(32, {})))};
    if (const SizeSet partial = sizes_ - fullSizes(); job.full && !partial.empty()) {
        leftOut.push_back({partial, fmt::format("Full subgroups need a size that divides local_size_x, which is {}.",
                                                kernel(partial.smallest()).interface().workgroupSize[0])});
        // If no subgroup size divides local_size_x, keep every size, since querying the shader's bindings needs one.
        if (partial != sizes_) sizes_ = sizes_ - partial;
    }
}

/// Scans the SPIR-V, which must be valid, for its specialization constants and the opcodes that it uses.
void Subject::readWords() {
    constexpr std::size_t headerWords = 5;
    const auto words = job_->module.words();
    std::map<std::uint32_t, std::string> names;
    std::map<std::uint32_t, std::uint32_t> literals;
    std::map<std::uint32_t, OpenConstant*> open;
    for (std::size_t at = headerWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::span in = words.subspan(at, words[at] >> spv::WordCountShift);
        const std::uint32_t opcode = in[0] & spv::OpCodeMask;
        opcodes.insert(opcode);
        expectsInfinity |= opcode == spv::OpIsInf || (opcode == spv::OpConstant && (in[3] & 0x7FFFFFFF) == 0x7F800000);
        usesHalves |=
            (opcode == spv::OpTypeFloat && in[2] == 16) ||
            (opcode == spv::OpExtInst && (in[4] == GLSLstd450PackHalf2x16 || in[4] == GLSLstd450UnpackHalf2x16));
        if (opcode == spv::OpName) names[in[1]] = reinterpret_cast<const char*>(&in[2]);
        if (opcode == spv::OpConstant) literals[in[2]] = in[3];
        if (opcode == spv::OpDecorate && in[2] == spv::DecorationSpecId && !job_->constants.contains(in[3]) &&
            std::ranges::count(job_->sizeConstants, in[3]) == 0) {
            const auto declared = job_->module.findConstant(in[3]);
            if (!declared || declared->kind == vksg::SpecConstant::Kind::eFloat) continue;
            open[in[1]] =
                &(constants[in[3]] = {in[3], names[in[1]], 0, declared->kind == vksg::SpecConstant::Kind::eBool});
        }
        // If two constants share a SpecId, take the larger default, since a local_size_x_id constant's is always 1.
        if ((opcode == spv::OpSpecConstant || opcode == spv::OpSpecConstantTrue) && open.contains(in[2]))
            open[in[2]]->usual = std::max<std::uint64_t>(open[in[2]]->usual, in.size() > 3 ? in[3] : 1);
        noteComparison(in, open, literals);
    }
}

sim::Specialization Subject::specializationAt(SubgroupSize size, sim::Specialization chosen) const {
    chosen.insert(job_->constants.begin(), job_->constants.end());
    for (const auto& [id, constant] : constants) chosen.emplace(id, constant.usual);
    for (const std::uint32_t id : job_->sizeConstants) chosen[id] = size.value();
    return chosen;
}

const sim::Kernel* Subject::find(SubgroupSize size, const sim::Specialization& chosen) const {
    const sim::Specialization all = specializationAt(size, chosen);
    try {
        if (!kernels_.contains(all)) kernels_.emplace(all, sim::Kernel{shader_, job_->entry, all, true});
    } catch (const sim::Refusal& refusal) {
        kernels_.emplace(all, refusal);
    }
    return std::get_if<sim::Kernel>(&kernels_.at(all));
}

std::uint32_t Subject::invocations(SubgroupSize size, const sim::Specialization& chosen) const {
    const sim::Kernel* kernel = find(size, chosen);
    const auto [x, y, z] = kernel != nullptr ? kernel->interface().workgroupSize : Groups{};
    return x * y * z;
}

SizeSet Subject::sizesWithOneSubgroup() const {
    return sizesWhere(sizes_, [&](SubgroupSize size) {
        return invocations(size) <= size.value() && invocations(size) == invocations(sizes_.largest());
    });
}

SizeSet Subject::fullSizes() const {
    return sizesWhere(sizes_,
                      [&](SubgroupSize size) { return size.divides(kernel(size).interface().workgroupSize[0]); });
}

} // namespace tools::verifier
