#include "functions.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace vksg::sim {
namespace {

bool isAccessChain(const Instruction& in) {
    return in.opcode == spv::OpAccessChain || in.opcode == spv::OpInBoundsAccessChain;
}

/// Records an instruction in the block if it is a phi, a merge or a branch. Returns whether it ends the block.
bool follow(const Module& module, const Instruction& in, BasicBlock& block) {
    switch (in.opcode) {
    case spv::OpPhi: block.phis.push_back(&in); return false;
    case spv::OpSelectionMerge: block.exits = {in[0]}; return false;
    case spv::OpLoopMerge: block.exits = {in[0], in[1]}; return false;
    case spv::OpBranch: block.successors = {in[0]}; return true;
    case spv::OpBranchConditional: block.successors = {in[1], in[2]}; return true;
    case spv::OpSwitch: {
        const std::size_t literalWords = module.definition(module.definition(in[0]).type)[0] > 32 ? 2 : 1;
        for (std::size_t i = 1; i < in.operands.size(); i += literalWords + 1) block.successors.push_back(in[i]);
        return true;
    }
    default: return in.opcode == spv::OpReturn || in.opcode == spv::OpReturnValue || in.opcode == spv::OpUnreachable;
    }
}

/// Orders the blocks in reverse postorder. Visiting merge blocks and continue targets first puts them after the body.
std::vector<Id> structuredOrder(const Function& function, Id entry) {
    std::vector<Id> order;
    std::set<Id> seen{entry};
    std::vector<std::pair<Id, std::size_t>> path{{entry, 0}};
    while (!path.empty()) {
        const BasicBlock& block = function.blocks.at(path.back().first);
        const std::size_t edge = path.back().second++;
        const std::size_t edges = block.exits.size() + block.successors.size();
        if (edge == edges) {
            order.push_back(path.back().first);
            path.pop_back();
            continue;
        }
        const Id next = edge < block.exits.size() ? block.exits[edge] : block.successors[edges - 1 - edge];
        if (seen.insert(next).second) path.emplace_back(next, 0);
    }
    std::ranges::reverse(order);
    return order;
}

void markShortCircuit(const Module& module, Function& function, Id label) {
    BasicBlock& header = function.blocks.at(label);
    const Instruction& branch = header.instructions.back();
    if (branch.opcode != spv::OpBranchConditional || header.exits != std::vector{branch[2]}) return;
    const BasicBlock& merge = function.blocks.at(branch[2]);
    if (merge.phis.size() != 1 || merge.phis[0]->operands.size() != 4) return;
    const Instruction& phi = *merge.phis[0];
    const Id second = phi[phi[1] == label ? 3 : 1];
    if (second == label || function.blocks.at(second).instructions.back().opcode != spv::OpBranch) return;
    const Instruction& skipped = module.definition(phi[phi[1] == label ? 0 : 2]);
    const Instruction& condition = module.definition(branch[0]);
    const bool isAnd = skipped.result == condition.result || skipped.opcode == spv::OpConstantFalse;
    const bool isOr = skipped.opcode == spv::OpConstantTrue ||
                      (condition.opcode == spv::OpLogicalNot && condition[0] == skipped.result);
    if (isAnd || isOr) header.shortCircuit = function.blocks.at(second).shortCircuit = {branch[0], second, isAnd};
}

bool onlyComputes(const Module& module, const BasicBlock& block) {
    return std::ranges::all_of(block.instructions, [&](const Instruction& in) {
        return (in.opcode >= spv::OpConvertFToU && in.opcode <= spv::OpBitCount) ||
               (in.opcode >= spv::OpPhi && in.opcode <= spv::OpBranchConditional) || in.opcode == spv::OpLoad ||
               in.opcode == spv::OpCompositeExtract || isAccessChain(in) || module.isNonSemantic(in);
    });
}

void markSimpleLoop(const Module& module, Function& function, std::size_t start) {
    constexpr std::size_t mostBlocks = 64;
    const std::vector<Id>& order = function.order;
    BasicBlock& header = function.blocks.at(order[start]);
    if (header.exits.size() != 2) return;
    const std::span ahead = std::span{order}.subspan(start, std::min(order.size() - start, mostBlocks));
    const std::span loop{ahead.begin(), std::ranges::find(ahead, header.exits[0])};
    if (loop.size() < 2 || loop.size() == ahead.size()) return;
    const Id test = header.successors == std::vector{loop[1]} ? loop[1] : loop[0];
    const BasicBlock& tester = function.blocks.at(test);
    if (tester.instructions.back().opcode != spv::OpBranchConditional || !onlyComputes(module, header) ||
        !onlyComputes(module, tester) || std::ranges::count(tester.successors, header.exits[0]) != 1 ||
        function.blocks.at(loop.back()).successors != std::vector{loop[0]})
        return;
    for (const Id label : loop) {
        const BasicBlock& block = function.blocks.at(label);
        const auto leaves = [&](Id next) {
            if (next == loop[0]) return label != loop.back();
            return std::ranges::count(loop, next) == 0 && (label != test || next != header.exits[0]);
        };
        const auto isHeavy = [](const Instruction& in) { return in.opcode == spv::OpControlBarrier; };
        if (block.successors.empty() || std::ranges::any_of(block.successors, leaves) ||
            std::ranges::any_of(block.instructions, isHeavy))
            return;
    }
    header.simpleLoop = {test, start + loop.size()};
}

/// Finds the variables whose only uses are loads and one store of a constant.
class ConstantSearch {
public:
    ConstantSearch(const Module& module, Id entry) : module_(&module), entry_(entry) {}

    void visit(const Instruction& in) {
        if (in.opcode == spv::OpFunction) block_ = firstBlock_ = 0;
        if (in.opcode == spv::OpLabel) block_ = in.result;
        if (in.opcode == spv::OpLabel && firstBlock_ == 0) firstBlock_ = in.result;
        hasCalled_ = in.opcode == spv::OpFunctionCall || (hasCalled_ && in.opcode != spv::OpFunction);
        if (in.opcode == spv::OpVariable) {
            declare(in);
        } else if (isAccessChain(in) && variableOf_.contains(in[0])) {
            variableOf_[in.result] = variableOf_.at(in[0]);
        } else if (in.opcode == spv::OpStore && found_.contains(in[0]) && found_[in[0]].constant == 0 &&
                   isConstant(in[1])) {
            Candidate& candidate = found_[in[0]];
            const bool isGlobal = module_->definition(in[0]).function == 0;
            candidate.constant = in[1];
            candidate.store = {block_, in.index};
            candidate.comesFirst = block_ == firstBlock_ && (!isGlobal || (in.function == entry_ && !hasCalled_));
        } else if (in.opcode == spv::OpLoad) {
            if (variableOf_.contains(in[0]) && found_.contains(variableOf_.at(in[0])))
                found_[variableOf_.at(in[0])].loads.push_back({block_, in.index});
        } else if (in.function != 0 && !module_->isNonSemantic(in)) {
            // Any use but a load or one constant store means that a variable may change. A literal operand that happens
            // to equal the variable's id is mistaken for such a use, which is safe.
            for (const std::uint32_t word : in.operands)
                if (variableOf_.contains(word)) found_.erase(variableOf_.at(word));
        }
    }

    [[nodiscard]] std::map<Id, Id> constants() const {
        std::map<Id, Id> result;
        for (const auto& [variable, candidate] : found_)
            if (candidate.constant != 0 && candidate.isAlwaysSet()) result[variable] = candidate.constant;
        return result;
    }

private:
    struct Site {
        Id block = 0;
        std::uint32_t instruction = 0;
    };
    struct Candidate {
        Id constant = 0;
        bool comesFirst = false; ///< Whether the constant is stored before any other block can read the variable.
        Site store{};
        std::vector<Site> loads{};

        [[nodiscard]] bool isAlwaysSet() const {
            return std::ranges::all_of(loads, [&](const Site& load) {
                return load.block == store.block ? load.instruction > store.instruction : comesFirst;
            });
        }
    };

    [[nodiscard]] bool isConstant(Id id) const {
        const std::uint32_t opcode = module_->definition(id).opcode;
        return opcode == spv::OpConstantComposite || opcode == spv::OpSpecConstantComposite;
    }

    void declare(const Instruction& in) {
        const bool initialized = in.operands.size() > 1;
        if (initialized && !isConstant(in[1])) return;
        if (in[0] != spv::StorageClassFunction && in[0] != spv::StorageClassPrivate) return;
        variableOf_[in.result] = in.result;
        found_[in.result] = {initialized ? in[1] : 0, initialized};
    }

    const Module* module_;
    Id entry_;
    Id block_ = 0;
    Id firstBlock_ = 0;
    bool hasCalled_ = false;
    std::unordered_map<Id, Id> variableOf_;
    std::map<Id, Candidate> found_;
};

} // namespace

Function readFunction(const Module& module, Id id) {
    const std::vector<Instruction>& all = module.instructions();
    Function function;
    std::vector<const Instruction*> labels;
    BasicBlock block;
    for (std::size_t i = module.definition(id).index; all.at(i).opcode != spv::OpFunctionEnd; ++i) {
        const Instruction& in = all[i];
        if (in.opcode == spv::OpFunctionParameter) function.parameters.push_back(in.result);
        if (in.opcode == spv::OpLabel) labels.push_back(&in);
        if (labels.empty() || !follow(module, in, block)) continue;
        block.instructions = {labels.back(), &in + 1};
        function.blocks[labels.back()->result] = std::exchange(block, {});
    }
    function.order = structuredOrder(function, labels.at(0)->result);
    for (const Id label : function.order) markShortCircuit(module, function, label);
    for (std::size_t i = 0; i < function.order.size(); ++i) markSimpleLoop(module, function, i);
    return function;
}

std::map<Id, Id> findConstantVariables(const Module& module, Id entry) {
    ConstantSearch search{module, entry};
    for (const Instruction& in : module.instructions()) search.visit(in);
    return search.constants();
}

} // namespace vksg::sim
