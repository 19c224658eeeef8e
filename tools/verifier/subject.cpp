#include "verifier/subject.hpp"

#include <fmt/core.h>
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.hpp>

#include <algorithm>
#include <cmath>
#include <exception>

namespace tools::verifier {

Subject::Subject(const Job& job) : job_(&job), shader_(job.module.words()) {
    specialize();
    typicalSize_ = sizes_.nearest(32).value();
    readWords();
    if (const SizeSet partial = sizes_ - fullSizes(); job.full && !partial.empty()) {
        leftOut_.push_back({partial, fmt::format("Full subgroups need a size that divides local_size_x, which is {}.",
                                                 interface(partial.smallest().value()).workgroupSize[0])});
        sizes_ = sizes_ - partial;
    }
}

void Subject::specialize() {
    std::exception_ptr firstRefusal;
    for (const SubgroupSize size : SizeSet::all()) {
        try {
            const bool isShared = job_->sizeConstants.empty() && !kernels_.empty();
            kernels_.emplace(size.value(), isShared ? kernels_.begin()->second
                                                    : sim::Kernel{shader_, job_->entry, constantsAt(size.value())});
            sizes_ = sizes_ | SizeSet{size};
        } catch (const sim::Refusal& refusal) {
            if (job_->sizeConstants.empty()) throw;
            if (!firstRefusal) firstRefusal = std::current_exception();
            leftOut_.push_back({{size}, refusal.what()});
        }
    }
    if (sizes_.empty()) std::rethrow_exception(firstRefusal);
}

/// The module has been validated.
void Subject::readWords() {
    constexpr std::size_t headerWords = 5;
    const auto words = job_->module.words();
    std::map<std::uint32_t, const char*> names;
    for (std::size_t at = headerWords; at < words.size(); at += words[at] >> spv::WordCountShift) {
        const std::uint32_t opcode = words[at] & spv::OpCodeMask;
        opcodes_.insert(opcode);
        hasInfinity_ = hasInfinity_ || (opcode == spv::OpConstant && (words[at + 3] & 0x7FFFFFFF) == 0x7F800000);
        usesHalves_ = usesHalves_ || (opcode == spv::OpTypeFloat && words[at + 2] == 16) ||
                      (opcode == spv::OpExtInst &&
                       (words[at + 4] == GLSLstd450PackHalf2x16 || words[at + 4] == GLSLstd450UnpackHalf2x16));
        if (opcode == spv::OpName) names[words[at + 1]] = reinterpret_cast<const char*>(&words[at + 2]);
        if (opcode == spv::OpDecorate && words[at + 2] == spv::DecorationSpecId && names.contains(words[at + 1]))
            constantNames_[words[at + 3]] = names[words[at + 1]];
    }
}

sim::Specialization Subject::constantsAt(std::uint32_t size) const {
    sim::Specialization constants = job_->constants;
    for (const std::uint32_t id : job_->sizeConstants) constants[id] = size;
    return constants;
}

std::uint64_t Subject::invocations(std::uint32_t size) const {
    const auto [x, y, z] = interface(size).workgroupSize;
    return std::uint64_t{x} * y * z;
}

SizeSet Subject::sizesHoldingWorkgroup() const {
    SizeSet holding;
    for (const SubgroupSize size : sizes_) {
        const std::uint64_t count = invocations(size.value());
        if (count <= size.value() && count == invocations(sizes_.largest().value())) holding = holding | SizeSet{size};
    }
    return holding;
}

SizeSet Subject::fullSizes() const {
    SizeSet full;
    for (const SubgroupSize size : sizes_) {
        if (size.divides(interface(size.value()).workgroupSize[0])) full = full | SizeSet{size};
    }
    return full;
}

std::vector<vksg::SpecConstant> Subject::unsetConstants() const {
    sim::Specialization seen = constantsAt(typicalSize_);
    std::vector<vksg::SpecConstant> unset;
    for (const vksg::SpecConstant& constant : job_->module.constants()) {
        if (seen.emplace(constant.specId, 0).second) unset.push_back(constant);
    }
    return unset;
}

std::string Subject::nameOfConstant(std::uint32_t id) const {
    const auto found = constantNames_.find(id);
    return found == constantNames_.end() ? "" : found->second;
}

std::optional<sim::Kernel> Subject::withConstant(std::uint32_t size, std::uint32_t id, std::uint64_t bits) const {
    sim::Specialization constants = constantsAt(size);
    constants[id] = bits;
    try {
        return sim::Kernel{shader_, job_->entry, constants};
    } catch (const sim::Refusal&) {
        return std::nullopt;
    }
}

bool Subject::expectsInfinities() const {
    const auto isHuge = [](double value) { return std::abs(value) > 1e30; };
    return hasInfinity_ || opcodes_.contains(spv::OpIsInf) || opcodes_.contains(spv::OpIsNan) ||
           std::ranges::any_of(interface().comparedFloats, isHuge);
}

bool Subject::asksForLengths() const { return opcodes_.contains(spv::OpArrayLength); }

bool Subject::lowersAtomically() const {
    return std::ranges::any_of(std::array{spv::OpAtomicSMin, spv::OpAtomicUMin, spv::OpAtomicAnd, spv::OpAtomicFMinEXT},
                               [&](spv::Op opcode) { return opcodes_.contains(opcode); });
}

} // namespace tools::verifier
